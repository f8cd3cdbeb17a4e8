from kggen.tools.tool import Recipe

RECIPES: tuple[Recipe, ...] = ()
