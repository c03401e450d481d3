"""The rank of a linear signal in noise. It may be 0, and on a curved set it is that of the flat space around it."""
