import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("questions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, unique=True)),
                ("kind", models.CharField(choices=[("starter", "Starter"), ("hybrid", "Hybrid")], max_length=10)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("manifest", models.JSONField()),
                ("encoder", models.CharField(max_length=64)),
                ("snapshot", models.CharField(blank=True, max_length=100)),
                ("snapshot_change", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Deployment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("automatic_activation_paused", models.BooleanField(default=False)),
                ("review_precision", models.FloatField(default=0.3)),
                ("index_error", models.TextField(blank=True)),
                (
                    "live",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="similarity.modelversion"
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="similarity.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ServingProcess",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, unique=True)),
                ("snapshot", models.CharField(blank=True, max_length=100)),
                ("error", models.TextField(blank=True)),
                ("seen", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="processes",
                        to="similarity.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredVectors",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("encoder", models.CharField(max_length=64)),
                ("text_checksum", models.BigIntegerField()),
                ("vectors", models.BinaryField()),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="questions.revision",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "encoder"), name="one_vector_row_per_encoder")
                ],
            },
        ),
    ]
