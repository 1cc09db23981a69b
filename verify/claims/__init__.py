"""What a claim means at one state, as formulas. The kernel builds its conditions from these."""
