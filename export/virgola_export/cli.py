import logging,sys
from pathlib import Path
from virgola_export.train import train
from virgola_export.recipe import read_recipe
logging.basicConfig(level=logging.INFO)
print(train(read_recipe(Path(sys.argv[1])),Path(sys.argv[2]),Path(sys.argv[3])))
