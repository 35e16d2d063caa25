"""The rules, with no window and no SQL. The desk and what all of them share lie here.

A picture passes through `samples` to `recognition`. The other packages look after what is stored.
"""
