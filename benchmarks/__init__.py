"""Speed beside other tools, and at scale. Run with `make bench`; docs/performance.md has the results."""
