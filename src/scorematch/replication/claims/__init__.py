"""The claims of the two texts, one topic a module: tables -> verdicts."""
