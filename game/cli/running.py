"""What `train` needs to run any method: its workers, and its progress bar."""

from argparse import Namespace

from tqdm import tqdm

from ai.parallel.cluster import Cluster
from ai.parallel.threads import Threads
from ai.parallel.workers import Workers


def training_workers(options: Namespace) -> Workers:
    return Cluster(options.scheduler) if options.scheduler else Threads(options.workers)


def generations_bar(done: int, limit: int | None) -> tqdm:
    return tqdm(total=limit, initial=done, unit=" generations", leave=False, mininterval=0.5)
