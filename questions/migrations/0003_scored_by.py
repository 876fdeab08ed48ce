from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("questions", "0002_word_search")]

    operations = [
        migrations.AddField(
            model_name="reviewitem",
            name="scored_by",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddIndex(
            model_name="reviewitem",
            index=models.Index(
                condition=models.Q(("settled_by__isnull", True), ("scored_by__gt", "")),
                fields=["scored_by", "lane", "-likelihood"],
                name="queue_scored_by",
            ),
        ),
        migrations.RunSQL("UPDATE questions_reviewitem SET scored_by = model_version", migrations.RunSQL.noop),
    ]
