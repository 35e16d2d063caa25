"""Whether a followed hand closes and opens as no flat picture can: joints propose, and pixels confirm."""
