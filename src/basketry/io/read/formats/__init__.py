"""One module for each format of file. `dispatch` picks among them."""
