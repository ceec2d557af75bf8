"""The replication: data -> fits -> tables -> verdicts and figures -> report."""
