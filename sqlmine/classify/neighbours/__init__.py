"""kNN and Parzen windows, on one exact search: SQL picks cells of rows, and NumPy scores them."""
