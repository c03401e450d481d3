"""Where cells run, on this machine or a cluster, each in a worker process that is watched from outside."""
