package analyze

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

var (
	clitics     = setOf("s m d t re ve ll")
	firstPerson = setOf("i me my mine myself we our ours")
	stopWords   = setOf(`
		a an the this that these those some any each such
		i me my mine myself we us our ours you your yours yourself
		he him his himself she her hers herself it its itself they them their theirs themselves
		what which who whom whose when where why how
		am is are was were be been being have has had having do does did doing
		can could would should shall might must will
		and or but if so than then as because while nor not no
		of to in on at by for with from about into onto through during
		there here very too also just`)
)

// irregular maps the forms that a stemmer cannot reach to their base, so that
// "what did I buy" finds "I bought". Forms that are also common words of their
// own, such as "left" and "rose", are absent.
var irregular = formsOf(`
	become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
	catch:caught choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven
	eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown
	forget:forgot,forgotten get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown
	hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt lend:lent
	lose:lost make:made mean:meant meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen
	sell:sold send:sent sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent
	stand:stood steal:stole,stolen swim:swam,swum take:took,taken teach:taught tell:told
	think:thought throw:threw,thrown understand:understood wake:woke,woken wear:wore,worn win:won
	write:wrote,written
	child:children foot:feet knife:knives man:men mouse:mice person:people tooth:teeth
	wife:wives woman:women`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func formsOf(table string) map[string]string {
	bases := map[string]string{}
	for entry := range strings.FieldsSeq(table) {
		base, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			bases[form] = base
		}
	}
	return bases
}

// stem reduces an English word to its stem. Words with digits or in another
// alphabet come back as they are.
func stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	if base, ok := irregular[word]; ok {
		word = base
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
