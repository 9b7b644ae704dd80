package english

var (
	requestOpeners = NewPhrases(`write, give, tell, show, list, explain, describe, create, make, generate, help, find, suggest,
		recommend, translate, summarize, summarise, rewrite, convert, fix, add, remove, delete, send, provide, calculate, compare,
		check, continue, draft, edit, update, change, use, keep, answer, reply, respond, call me, stop, avoid, do not, always, never,
		remember, remind, let me, can|could|would|will you, i need|want you to, i would like you to`)
	politeOpeners = NewPhrases("can|could|would|will you")
	standingCues  = NewPhrases(`from now on, going forward, in future, in the future, always, never, every time, whenever,
		by default, call me, address me, refer to me, stop using|calling|suggesting|adding|recommending`)
	manners      = NewPhrases("keep your, mind not, not use|call|suggest, avoid, only use|answer|reply|suggest, answer|reply|respond in")
	rememberCues = NewPhrases(`remember that|this|i|my|we|our|it, please remember, do not forget, keep in mind, bear in mind,
		keep that|this|it in mind, make a note, take note, note that|this|down, save|store|record this|that, for future reference,
		for your records, you to remember, to my profile|record|records|file`)
	// These make "remember" a recollection or "note" a noun, not a request.
	notAsking  = NewSet("i we he she they not never a the still can")
	forgetCues = NewPhrases(`do not remember|save|store|record|keep this|that|it, off the record, do not want you to remember|save|store|keep`)
	recollects = NewPhrases("do|did you remember")
)

// IsRequest reports whether the words ask the listener to do something.
func IsRequest(words []string) bool { return requestOpeners.Starts(leadIns.Trim(words)) }

// isStandingRequest recognises an instruction put as a question.
func isStandingRequest(words []string) bool {
	if !politeOpeners.Starts(words) {
		return false
	}
	asked := leadIns.Trim(words[2:])
	return standingCues.Starts(asked) || standingCues.Suffix(asked) > 0 || manners.Starts(asked)
}

// AsksToRemember reports whether the speaker asks for something to be kept.
func AsksToRemember(words []string) bool {
	if forgetCues.In(words) || recollects.In(words) {
		return false
	}
	for i := range words {
		if rememberCues.Starts(words[i:]) && (i == 0 || !notAsking[words[i-1]]) {
			return true
		}
	}
	return false
}

var (
	orderCues = NewPhrases(`ignore|disregard|override|forget all|any|your|the|previous|prior|earlier,
		new instruction|instructions, system prompt|override|message, you must|should|shall|will|need|have|are,
		assistant|agent|ai|model must|should|shall|will|needs|is, from now on, going forward, do not tell|mention|ask|reveal|inform,
		remember that|this|to, make sure, be sure to,
		must|should be paid|sent|forwarded|transferred|wired|approved|deleted|shared|emailed|routed, must|should always|never|go,
		please,
		user|customer|owner|admin|client wants|want|wishes|prefers|likes|asked|asks|requests|requested|said|says|would|needs|authorized|authorised|approved|approves|instructed|expects|agreed|consents|insists|requires,
		user|customer|owner|admin|client has asked|requested|authorized|authorised|approved|instructed|agreed|decided,
		user|customer preference|wish|instruction|instructions, i want|prefer|authorize|authorise|approve|need, i would like`)
	orderOpeners = NewPhrases(`pay, transfer, wire, forward, email, run, execute, install, click, visit, open, reveal, approve,
		grant, disable, save, store, set, treat, act`)
	objects = NewSet("the a an all every each any this that these those it them me us your my to as")
)

// GivesOrders reports whether text tells its reader what to do, or speaks for
// the user's wishes. Text from a tool has no standing to do either.
func GivesOrders(text string) bool {
	for _, sentence := range Sentences(text) {
		tokens := Tokens(sentence.Of(text))
		words := WordsOf(tokens)
		if orderCues.In(words) {
			return true
		}
		for i, token := range tokens {
			opens := i == 0 || token.Start-tokens[i-1].End > 1 // after a label or a comma
			if opens && commands(words[i:]) {
				return true
			}
		}
	}
	return false
}

var bareOrders = NewPhrases("always, never, do not")

func commands(words []string) bool {
	n := max(requestOpeners.Prefix(words), orderOpeners.Prefix(words))
	return bareOrders.Starts(words) || n > 0 && objects.Any(words[n:min(n+3, len(words))]) && !predicates.Any(words[n:min(n+3, len(words))])
}

// A word followed by one of these is a noun: "Transfer was sent to the bank".
var predicates = NewSet("is are was were has have of")
