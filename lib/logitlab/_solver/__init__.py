"""What makes a ``fit`` hold on hard inputs: scaling, large problems, separation."""
