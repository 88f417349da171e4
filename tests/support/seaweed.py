"""A real S3 server on loopback: SeaweedFS, from conda-forge unless it is installed."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.cache import cache_folder
from tests.support.parts import free_port, missing, wait_for

ACCESS_KEY, SECRET_KEY, BUCKET = "tests", "a-secret-for-tests", "archive"
_PARTS = ("master", "volume", "filer", "s3")


def _program():
    if installed := shutil.which("weed"):
        return installed
    with cache_folder("seaweedfs") as folder:
        weed = folder / "env/bin/weed"
        if not weed.exists() and shutil.which("micromamba"):
            subprocess.run(["micromamba", "create", "-qy", "-p", folder / "env", "-c", "conda-forge", "seaweedfs"])
    return weed if weed.exists() else missing("SeaweedFS, or micromamba to fetch it")


@contextmanager
def s3_server(folder):
    """Gives its address, once BUCKET can be written to."""
    identity = {"name": "tests", "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]}
    (folder / "s3.json").write_text(json.dumps({"identities": [{**identity, "actions": ["Admin", "Read", "Write"]}]}))
    ports = {f"{part}.port{api}": free_port() for part in _PARTS for api in ("", ".grpc")}
    options = {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.config": folder / "s3.json", **ports}
    options |= {"master.volumeSizeLimitMB": 64, "volume.max": 20, "master.telemetry": "false"}
    options |= {"s3.port.iceberg": 0, "s3.localSocket": "s3.sock", "filer.localSocket": "filer.sock"}
    command = [_program(), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    url = f"http://127.0.0.1:{ports['s3.port']}"
    keys = {"aws_access_key_id": ACCESS_KEY, "aws_secret_access_key": SECRET_KEY}
    client = boto3.client("s3", endpoint_url=url, config=Config(retries={"total_max_attempts": 1}), **keys)

    def is_ready():
        assert process.poll() is None, (folder / "log").read_text()[-2000:]
        with suppress(BotoCoreError, ClientError):
            client.create_bucket(Bucket=BUCKET)
        with suppress(BotoCoreError, ClientError):
            return client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes")

    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        wait_for(is_ready, 120, pause=0.3)
        yield url
    finally:
        process.kill()
        process.wait()
        # It has no option for where these go.
        for part in _PARTS:
            Path(f"/tmp/seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock").unlink(missing_ok=True)
