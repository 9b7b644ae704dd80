package claim

import (
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// The verbs and turns of phrase by which a predicate is read.
var (
	likes = phrase.New(`like|love|enjoy|adore|prefer|favor|fancy|appreciate|liked|loved|enjoyed|adored|preferred
		loving|enjoying|liking|preferring|appreciating|rather
		getting|gotten|got? more? into
		a|an? big|huge|massive|lifelong|avid|great|real|much_of_a|the_biggest? fan of?
		big|keen|hooked on
		keen to
		fond of
		more? drawn|partial|addicted|attracted more? to|towards
		more? interested in
		obsessed|fascinated|captivated|enamored|enamoured|in_love with|by
		fallen|fell in love with
		passionate|crazy|mad|all about
		gravitate|gravitating|lean|leaning more? to|toward
		re? listening|listen to
		care for
		a sucker for
		can not get enough of
		swear by
		dream|dreamed|dreamt|dreaming of
		found|have|developed|gained a|an new? appreciation|taste|liking|fondness for|of
		had a soft_spot|passion|weakness for
		have a strong|deep|real|huge? love|passion|preference|soft_spot|weakness for|of`)
	dislikes = phrase.New(`hate|dislike|detest|loathe|despise|hated|disliked|loathed|hating|disliking
		can|could not stand|bear|abide|stomach
		sick|tired|bored of|with
		fed up with
		have a|an strong|deep|real|intense? aversion|dislike|distaste|hatred to|for|of`)
	tiresOf = phrase.New(`gone|went off
		lost interest in
		outgrew|outgrown
		grew|grown out of
		moved on from`)
	// Verdicts follow the thing that they judge.
	goodVerdicts = phrase.New(`be|was now? my|our new|all_time|absolute? favorite|jam|passion|thing|top_pick|go_to
		have? captivate|captivated|captured|impressed|fascinate|fascinated|hooked me
		have? grown|grew on me`)
	badVerdicts = phrase.New(`be not|no_longer my thing|cup|favorite|style|scene
		be not|no_longer for me
		do_not|no_longer appeal|resonate|click|interest|do_it
		be not doing it for me`)
	findings = phrase.New(`have? find|found|noticed|realized|realised|think|guess that`)
	banned   = phrase.New(`be off the menu|table`, `be off limits`, `be a no go`)

	negations   = phrase.List(`not never no_longer no avoid avoiding stay_away_from steer_clear_of refuse_to`)
	formerly    = phrase.List(`used_to use_to formerly previously`)
	auxiliaries = phrase.New(`be|been|do|have_been|now|still|always|lately|recently|usually|generally|mostly|often|even|much|so|that|both|all|sure
		have got|always|never|not|recently|now|since|long
		think|guess|know|realized|realised|noticed|found|find|discovered|admit|remembered|feel_like that|how_much? i
		find|found|finding myself
		come|came|grown|grew|tend|try|trying|seem|happen|started|starting|begun|began|learned to
		started|begun|began`)
	perfect = phrase.New(`have come|grown|started|begun|found|realized|realised|noticed|gone|lost|moved|relocated|switched|quit|stopped|given|left|sold|fallen|gotten|decided|become|changed|loved|liked|hated|enjoyed|wanted|disliked|preferred|outgrown|cancelled|canceled|finished|turned|joined`)
	wishes  = phrase.New(`would like|love|prefer to
		want|wanted|hope|hoping|plan|planning|aim|aiming|intend|going|need|have to
		will
		planning`)
	decides = phrase.New(`decided|agreed|opted|chose|chosen|resolved|voted to|on|for|that?
		settled|standardized|standardised on
		going|went|go|sticking with
		picked`)

	stops = phrase.New(`quit|stopped|quitting|dropped|ditched|abandoned
		gave|given|giving up on?
		cut out
		done with
		switched|migrated|changed|converted|upgraded away|over? from
		moved|migrated off|away_from`)
	leaves = phrase.New(`left|sold|lost|rehomed|returned
		resigned|retired|graduated from
		moved out_of|away_from
		got|was fired|laid_off from|by
		got rid of
		broke|broken|split up with
		traded in?`)
	closes   = phrase.New(`cancelled|canceled|finished|completed|scrapped|called_off`)
	unlists  = phrase.New(`take|remove|cross|delete|scratch|drop|strike|tick`)
	fromList = phrase.New(`off|from of? my|the|our .. list|calendar|agenda|schedule|plan|goal`)
	closed   = phrase.New(`be|was|got|have_been now? cancelled|canceled|done|finished|completed|complete|called_off|scrapped|over_$|off_$
		be no longer happening|needed|on
		fell through`)
	replaced = phrase.New(`instead of`, `rather than`, `, not`, `in place of`)

	outranks = phrase.New(`over|than`)

	objectEnds = phrase.New(`when|whenever|while|if|since|anymore|lately_$|lately_over|now|nowadays|over|than|instead|rather|which|(|:
		these days
		any more|longer
		as a|an
		for travel|vacation|holiday|me|now|years|its|their|his|her
		, not|how|like|such|it|they|he|she|the|with`)
	anaphors       = phrase.List(`it them him her his their that this those these so`)
	thirdParties   = phrase.List(`he she it they there you`)
	copulas        = phrase.New(`be|'s`)
	irregularPasts = phrase.List(`was had went saw ran ate took made met came did gave won wrote spent grew flew drove
		swam sang rode taught told broke fell felt heard kept paid sent slept spoke threw wore built caught`)
	lastingPasts = phrase.List(`booked scheduled planned added signed joined adopted subscribed enrolled need married
		retired named called based`)
	consumes = phrase.List(`eat drink consume touch eating drinking`)
)
