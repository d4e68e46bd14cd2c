"""Draw the README's pictures from the lessons' own widgets: `python -m tools.images`."""

from pathlib import Path

from lessons_lib.boundary import centres_band
from lessons_lib.language import LANGUAGES, set_language
from lessons_lib.perceptron import primal_steps
from lessons_lib.views import lesson01, lesson09

IMAGES = Path(__file__).resolve().parents[1] / "images"

if __name__ == "__main__":
    for language in LANGUAGES:
        set_language(language)
        lesson01.updates(primal_steps).save(IMAGES / f"perceptron.{language}.gif")
        lesson09.survivors(centres_band).save(IMAGES / f"preselection.{language}.png")
