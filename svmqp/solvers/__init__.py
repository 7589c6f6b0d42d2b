"""All that is handwritten: SMO, the interior-point method, and exact pivoting."""
