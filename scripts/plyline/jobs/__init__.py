"""What the long-running commands share: players, input files, results files and workers."""
