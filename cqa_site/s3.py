from botocore.config import Config
from storages.backends.s3 import S3Storage


class ModelStorage(S3Storage):
    """Gives up on an unreachable store in seconds, where boto3 would take minutes. Keys come from AWS_*."""

    def get_default_settings(self) -> dict[str, object]:
        return super().get_default_settings() | {
            "client_config": Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 2}),
            # Past this size a download waits on disk, not in a web process's memory.
            "max_memory_size": 2**20,
        }
