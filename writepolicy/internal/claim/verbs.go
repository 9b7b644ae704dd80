package claim

import (
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// The verbs and turns of phrase by which a predicate is read.
var (
	likes = phrase.New(`like|love|enjoy|adore|prefer|favor|fancy|appreciate|liked|loved|enjoyed|adored|preferred
		loving|enjoying|liking|preferring|appreciating|rather
		getting|gotten|got? more? into
		admire|admired|cherish|relish|treasure|savor|devour|devoured|dig|digging
		a|an|as|such_a? big|huge|massive|lifelong|avid|great|real|devoted|much_of_a|big_a|the_biggest? fan|admirer|lover of?
		as|more? big|keen|hooked|sold on
		as into|fond_of|interested_in|drawn_to
		as|more? taken|smitten|impressed with|by
		as|more? enthusiastic|wild|nuts about
		connect|connecting|vibe|vibing with
		warmed|warming up? to
		come|came|coming around|round to|on
		taken|took a? liking|shine to
		get much|anything|joy|pleasure out_of|from
		fallen|fell for
		moved|moving on to
		keen to
		fond of
		more? drawn|partial|addicted|attracted more? to|towards
		more? interested in
		obsessed|fascinated|captivated|enamored|enamoured|in_love with|by
		fallen|fell in love with
		passionate|crazy|mad|all about
		gravitate|gravitating|lean|leaning more? to|toward
		listening|listen to
		care for
		a sucker for
		can not get enough of
		swear by
		dream|dreamed|dreamt|dreaming of|about
		found|have|developed|developing|gained|discovered a|an new|newfound|real|deep? appreciation|taste|liking|fondness|love|passion|interest for|of|in
		had a soft_spot|passion|weakness for
		have a strong|deep|real|huge? love|passion|preference|soft_spot|weakness for|of`)
	dislikes = phrase.New(`hate|dislike|detest|loathe|despise|hated|disliked|loathed|hating|disliking
		can|could not stand|bear|abide|stomach
		not be able to stand|bear
		sick|tired|bored|weary of|with
		put|turned off by
		fed up with
		disillusioned|disenchanted with
		have a|an strong|deep|real|intense? aversion|dislike|distaste|hatred to|for|of`)
	tiresOf = phrase.New(`gone|went|going off
		lost|lose|losing my|all|all_my|some|the? ` + feelings + ` in|for|with
		outgrew|outgrown|outgrowing
		grew|grown|growing out_of|apart_from|away_from
		grew|grown|growing|got|gotten|getting tired|bored|weary|sick|disillusioned|disenchanted of|with
		moved|moving|drifted|drifting|shifted|shifting|turned|stepped|stepping on_from|away_from|past|beyond
		shifted|shifting|switched my? focus|attention|interest from
		shifted|shifting from
		cooled|cooling|soured|souring off? on|toward
		fallen|fell|falling out of love with
		burned|burnt out on
		had enough|my_fill of
		less keen|interested|enthusiastic|excited|fond|drawn|into|taken|of_a_fan on|in|about|of|to|with?
		stopped liking|loving|enjoying|caring_about|caring_for`)
	// overs end a taste only after "I am".
	overs = phrase.New(`over|off|through_with|past`)
	// Verdicts follow the thing that they judge.
	goodVerdicts = phrase.New(`be|was now? my|our|a|one_of_my new|all_time|absolute? favorite|jam|passion|thing|top_pick|go_to
		have? captivate|captivated|captured|impressed|fascinate|fascinated|hooked me
		have|be? grown|grew|growing on me
		have? won me over
		have my heart
		sound amazing|wonderful|incredible|heavenly
		be more my thing|speed|style|scene`)
	formerVerdicts = phrase.New(`used_to_be|was_once at? the|a|my|one_of_my all_time|absolute? top|favorite|favourites|jam|passion|thing|go_to
		used to fascinate|excite|thrill|captivate|interest|appeal_to|move me`)
	badVerdicts = phrase.New(`be not|no_longer my thing|cup|favorite|style|scene
		be not|no_longer for me
		do_not|no_longer appeal|resonate|click|interest|do_it
		be not doing it for me`)
	findings = phrase.New(`have? find|found|noticed|realized|realised|think|guess that
		have? noticed|realized|realised
		have_to|have_got_to|must admit|say|be_honest ,|that?`)
	banned = phrase.New(`be off the menu|table`, `be off limits`, `be a no go`)

	negations   = phrase.List(`not never no_longer no no_more hardly_ever avoid avoiding stay_away_from steer_clear_of steering_clear_of staying_away_from refuse_to`)
	formerly    = phrase.List(`used_to use_to formerly previously once`)
	auxiliaries = phrase.New(`be|been|do|have_been|now|still|always|lately|recently|usually|generally|mostly|often|even|much|so|that|both|all|sure|kind_of|sort_of|somewhat|increasingly|slowly|gradually
		say|said|thought that? i
		able to
		have got|always|never|not|recently|now|since|long
		think|guess|know|realized|realised|noticed|found|find|discovered|decided|admit|remembered|feel_like that|how_much? i
		find|found|finding|call|consider myself
		come|came|grown|grew|tend|try|trying|seem|happen|started|starting|begun|began|learned to
		started|begun|began`)
	perfect = phrase.New(`have come|grown|developed|taken|had_enough|had_my_fill|cut|cooled|soured|warmed|drifted|shifted|burned|burnt|dropped|ditched|abandoned|replaced|swapped|migrated|unsubscribed|completed|started|begun|found|realized|realised|noticed|gone|lost|moved|relocated|switched|quit|stopped|given|left|sold|fallen|gotten|decided|become|changed|loved|liked|hated|enjoyed|wanted|disliked|preferred|outgrown|cancelled|canceled|finished|turned|joined`)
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
		replaced|swapped out?
		unsubscribed from
		no more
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
	closes = phrase.New(`cancelled|canceled|finished|completed|scrapped|called_off|shelved|scratch
		wrapped up
		taken|took care of
		no need to
		decided against`)
	unlists   = phrase.New(`you_can? take|remove|cross|delete|scratch|drop|strike|tick|check`)
	fromList  = phrase.New(`off|from of? my|the|our .. list|calendar|agenda|schedule|plan|goal|watchlist|wishlist|favorites|favourites`)
	enlists   = phrase.New(`add|put`)
	toList    = phrase.New(`to|on|onto my|our .. list|watchlist|wishlist`)
	favorites = phrase.List(`favorite favourite`)
	marksOff  = phrase.New(`as done|complete|completed|finished`)
	closed    = phrase.New(`be|was|got|have_been now? cancelled|canceled|done|finished|completed|complete|called_off|scrapped|sorted|handled|taken_care_of|over_$|off_$
		be no longer happening|needed|on
		fell through`)
	replaced = phrase.New(`instead of`, `rather than`, `, not`, `in place of`)

	outranks = phrase.New(`over|than`)

	objectEnds = phrase.New(`when|whenever|while|if|since|anymore|lately_$|lately_over|now|nowadays|over|than|instead|rather|which|(|:
		these days
		any more|longer
		at this point
		from now|here on
		after all
		for a while
		at first
		all the time
		as|like|the_way i|it|they|before
		as much
		as a|an
		for travel|vacation|holiday|me|now|years|its|their|his|her
		, not|how|like|such|it|they|he|she|his|her|their|its|there|the|with|too|to_be|surprisingly`)
	anaphors       = phrase.List(`it them him her his their that this those these so`)
	thirdParties   = phrase.List(`he she it they there you`)
	copulas        = phrase.New(`be|'s`)
	irregularPasts = phrase.List(`was had went saw ran ate took made met came did gave won wrote spent grew flew drove
		swam sang rode taught told broke fell felt heard kept paid sent slept spoke threw wore built caught`)
	lastingPasts = phrase.List(`booked scheduled planned added signed joined adopted subscribed enrolled need married
		retired named called based`)
	consumes = phrase.List(`eat drink consume touch eating drinking`)
)
