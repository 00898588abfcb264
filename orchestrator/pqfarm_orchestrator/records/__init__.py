"""What the farm keeps: sources, results, logs, programs and vector sets."""
