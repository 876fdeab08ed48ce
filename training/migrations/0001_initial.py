import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("similarity", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="RollCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("called", models.DateTimeField(null=True)),
                ("answered", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "device",
                    models.CharField(
                        choices=[("auto", "GPU if there is one"), ("cpu", "CPU"), ("cuda", "GPU")],
                        default="auto",
                        max_length=4,
                    ),
                ),
                ("fine_tune", models.BooleanField(blank=True, null=True)),
                ("wait_for_approval", models.BooleanField(default=False)),
                ("every_days", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("after_decisions", models.PositiveIntegerField(blank=True, null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "device",
                    models.CharField(
                        choices=[("auto", "GPU if there is one"), ("cpu", "CPU"), ("cuda", "GPU")],
                        default="auto",
                        max_length=4,
                    ),
                ),
                ("fine_tune", models.BooleanField(blank=True, null=True)),
                ("wait_for_approval", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting for a worker"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                            ("skipped", "Skipped"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("admin", "An admin"),
                            ("command", "The retrain command"),
                            ("schedule", "The schedule"),
                            ("decisions", "New decisions"),
                        ],
                        default="admin",
                        max_length=10,
                    ),
                ),
                ("seed", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("started", models.DateTimeField(blank=True, null=True)),
                ("ended", models.DateTimeField(blank=True, null=True)),
                ("fingerprint", models.CharField(blank=True, max_length=100)),
                ("last_decision", models.BigIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("heartbeat", models.DateTimeField(blank=True, null=True)),
                ("missed_since", models.DateTimeField(blank=True, null=True)),
                ("stage", models.CharField(blank=True, max_length=100)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
                ("seconds_left", models.FloatField(blank=True, null=True)),
                ("estimate_covers_run", models.BooleanField(default=False)),
                ("stage_seconds", models.JSONField(default=dict)),
                ("losses", models.JSONField(default=list)),
                ("log", models.TextField(blank=True)),
                ("version_name", models.CharField(blank=True, max_length=60)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("passed", "Passed the gate"),
                            ("failed", "Failed the gate"),
                            ("undecided", "Too few decisions to tell"),
                        ],
                        max_length=10,
                    ),
                ),
                ("explanation", models.TextField(blank=True)),
                ("activated", models.BooleanField(default=False)),
                ("message", models.TextField(blank=True)),
                (
                    "started_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="similarity.modelversion",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.Value(True),
                        condition=models.Q(("state__in", ["queued", "running"])),
                        name="one_run_at_a_time",
                    )
                ],
            },
        ),
    ]
