"""Joint sequence labelling and sentence classification (Li 2019, section 3)."""
