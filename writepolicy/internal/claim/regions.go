package claim

import "github.com/carryover-memory/carryover/writepolicy/internal/phrase"

// regions are places that hold towns. "I live in Norway" need not contradict "I live in Oslo".
var regions = phrase.List(`africa america asia europe scandinavia argentina australia austria bangladesh belgium bolivia
	brazil britain canada chile china colombia croatia cuba czechia denmark ecuador egypt england estonia ethiopia
	finland france germany ghana greece hungary iceland india indonesia iran iraq ireland israel italy japan kenya
	korea malaysia mexico_$ morocco nepal netherlands new_zealand nigeria norway pakistan peru philippines poland
	portugal romania russia scotland serbia spain sweden switzerland taiwan thailand turkey uganda uk ukraine us usa
	united_states uruguay venezuela vietnam wales
	alabama alaska arizona arkansas california carolina colorado connecticut dakota delaware florida georgia hawaii
	idaho illinois indiana iowa kansas_$ kentucky louisiana maine maryland massachusetts michigan minnesota
	mississippi missouri montana nebraska nevada new_hampshire new_jersey ohio oklahoma_$ oregon pennsylvania
	tennessee texas utah vermont virginia wisconsin wyoming alberta ontario`)
