"""What runs the tools. kggen copies these modules, unedited, into each package."""
