"""Running a parser in a process of its own, so that no document can hang or exhaust a worker."""

import json
import os
import subprocess
import sys

from scrapers.article.article import NoArticle
from scrapers.article.documents.converted import Converted
from scrapers.extensions import PARSERS

# A PDF of 300 pages takes about ten seconds and 150 MB.
MAX_SECONDS = 40
MAX_MEMORY = 768 * 2**20


def convert(kind: str, data: bytes, seconds: float = MAX_SECONDS, memory: int = MAX_MEMORY) -> Converted:
    parser = PARSERS.reference(kind)
    command = [sys.executable, "-P", "-m", "scrapers.article.documents.parser", parser, str(seconds), str(memory)]
    # None of the worker's secrets. openpyxl imports NumPy if it is there, whose threads would use up the memory.
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        done = subprocess.run(
            command, input=data, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise NoArticle(f"Reading the document took more than {seconds:g} seconds. Open the original.") from None
    if done.returncode:
        raise NoArticle("The document needs more time or memory than is allowed for reading it. Open the original.")
    answer = json.loads(done.stdout)
    if "error" in answer:
        raise NoArticle(answer["error"])
    return Converted(**answer)
