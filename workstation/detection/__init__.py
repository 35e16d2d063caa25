"""Image to ROIs, one module a stage. `pipeline.detect` runs them in order.

Coordinates are (x, y) in pixels of the upright original, x to the right and y down, with (0, 0) at
the centre of the top left pixel. Angles turn from +x towards +y. Colour images are RGB.
"""
