"""What a live database holds, learnt through reads alone and without its values."""
