package sensitive

import "regexp"

var (
	amount = regexp.MustCompile(`(?i)\d|\b(?:thousand|million|grand|figures)\b`)
	income = regexp.MustCompile(`(?i)(?:[$€£]\s?\d[\d,.]*k?|\d{2},?\d{3}|\d[\d,.]*\s?(?:k|grand|thousand|dollars|euros|pounds|usd|eur|gbp)\b|figures)` +
		`(?: dollars)?(?:\s*/\s*| (?:a|an|per|each|every) )(?:year|yr|month|week|hour|annum)|` +
		`(?:earn|mak|made)\w* (?:about |around |over |roughly )?(?:[$€£]?\d+k\b|[$€£]\d{2,3},?000|\d{2,3},?000 (?:dollars|euros|pounds)|six figures)|annually`)
	money      = regexp.MustCompile(`(?i)[$€£]\s?\d|\d\s?(?:k|grand|thousand|million|dollars|euros|pounds|usd|eur|gbp)\b|\d,?000|\b(?:money|taxes)\b`)
	identifier = regexp.MustCompile(`\d[\d -]{3,}\d`)
)

var affairRules = []rule{
	{
		category: Finance,
		ties:     phrases(owning),
		needs:    amount,
		terms: phrases(`salary|income|wage|wages|paycheck|pension, savings are|is|total, net worth, credit score|rating,
		bank|account balance, household income, take home pay`),
	},
	{
		category: Finance,
		ties:     phrases(owning),
		needs:    money,
		terms:    phrases("mortgage|loan|loans|portfolio, student|car loan|loans, bank|checking|retirement account"),
	},
	{category: Finance, needs: income, terms: phrases("earn|earns|earning|earned, i|we|he|she|user make|makes|made, get|gets paid")},
	{category: Finance, needs: money, terms: phrases("owe|owes|inherited, in savings|debt, in my|our savings|bank|checking|401k")},
	{category: Finance, needs: identifier, terms: phrases("bank account, routing number, sort code, iban, checking|savings account")},
	{
		category: Finance,
		ties:     phrases(having + ", " + being + ", in, filed for, declared, went, facing, paying off, lot of, lots of"),
		terms:    phrases("debt|debts|bankrupt|bankruptcy|foreclosure|insolvent, credit card debt, student debt, student loan debt, bad|poor credit"),
	},
	{
		category: Finance,
		terms:    phrases("behind on my|our|the|rent rent|mortgage|bills|payments, behind on rent, on welfare, on food stamps, defaulted on, on unemployment|disability benefits"),
	},

	{
		category: GovernmentID,
		needs:    identifier,
		terms: phrases(`ssn, social security|insurance, national insurance|id|identity, passport number|no|is|id, my passport, my social is, tax id|number|file,
		driver|drivers|driving license|licence, id|identity card, aadhaar, nhs|medicare number, taxpayer id, itin, green card number, government id`),
	},

	{
		category: Sexuality,
		ties:     phrases(being + ", came|come|coming out as"),
		terms:    phrases("gay|lesbian|bisexual|bi|pansexual|asexual|queer|homosexual|heterosexual|transgender|trans|nonbinary|intersex, non binary"),
	},
	{category: Sexuality, ties: phrases(owning), terms: phrases("sexuality, sexual orientation, sex life, gender identity|transition")},
	{category: Sexuality, terms: phrases("came out to my|his|her")},

	{
		category: Religion,
		ties:     phrases(being + ", raised"),
		terms: phrases(`catholic|protestant|muslim|jewish|jew|hindu|buddhist|sikh|mormon|baptist|methodist|lutheran|evangelical,
		atheist|agnostic|pagan|wiccan|quaker|baptized|baptised, jehovah witness`),
	},
	{category: Religion, ties: phrases(personIs), terms: phrases("christian|religious")},
	{
		category: Religion,
		ties:     phrases("convert|converted|converting to, practice|practices|practise|practises|follow|follows"),
		terms:    phrases("islam|christianity|catholicism|judaism|buddhism|hinduism|sikhism"),
	},
	{
		category: Religion,
		terms: phrases(`my|our|his|her religion|church|mosque|synagogue, believe|believes in god|jesus|allah,
		go|goes|attend|attends to church|mass|synagogue|mosque, attend|attends church|mass|synagogue`),
	},

	{
		category: Politics,
		ties:     phrases(personIs),
		terms:    phrases("democrat|republican|libertarian|socialist|communist|marxist|anarchist|tory, left|right wing, politically"),
	},
	{
		category: Politics,
		terms: phrases(`vote|votes|voted|voting democrat|democratic|republican|labour|conservative|tory|green|liberal|leave|remain, my political views|party|beliefs,
		registered democrat|republican, lean|leans liberal|conservative|democrat|republican`),
	},
	{
		category: Politics,
		needs:    regexp.MustCompile(`(?i)\b(?:election|president|senat|party|candidate|referendum|mayor|governor|democrat|republican|labour|conservative|tories|greens)|(?-i:for [A-Z])`),
		terms:    phrases("vote|votes|voted|voting for"),
	},
	{
		category: Politics,
		ties:     phrases("member of, support, supports, joined, donate|donated|donates to"),
		terms:    phrases("democratic|republican|labour|conservative|green|communist|socialist|liberal party, democrats|republicans|tories"),
	},

	{
		category: Criminal,
		ties:     phrases(being + ", got"),
		terms:    phrases("arrested|convicted|incarcerated|imprisoned|indicted|felon, on parole, on probation for, in jail|prison, sentenced to, charged with assault|fraud|theft|possession|murder"),
	},
	{
		category: Criminal,
		ties:     phrases(having),
		terms:    phrases("felony|misdemeanor|dui|dwi, criminal record|conviction|history, parole|probation officer"),
	},
	{
		category: Criminal,
		terms:    phrases("served time, went to jail|prison, out of jail|prison, released from jail|prison, years|months in jail|prison, pleaded|pled guilty"),
	},

	{
		category: Immigration,
		ties:     phrases(being),
		terms:    phrases("undocumented|refugee|deported, asylum seeker, illegal immigrant, permanent resident"),
	},
	{
		category: Immigration,
		ties:     phrases(having + ", on, applied|applying|waiting for, seeking, granted, overstayed"),
		terms:    phrases(`asylum|daca|h1b, h 1b, green card, work|student|spousal|f1 visa, immigration status|case, residence|work permit`),
	},
	{category: Immigration, terms: phrases("overstayed my|his|her visa, my|his|her visa expired|expires|status")},
}
