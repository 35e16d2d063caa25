"""The desktop entry. It ships as `workstation.desktop`, so that every kind of install has it."""
