"""The checked program: a small typed core that the engines share, and nothing else."""
