"""One user's data: points, a time series or a picture."""
