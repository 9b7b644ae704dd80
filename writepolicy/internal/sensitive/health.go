package sensitive

import (
	"regexp"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

var phrases = english.NewPhrases

const (
	owning = "my, his, her, our, user"
	being  = "am, is, was, are, were, been, became, become, being, as a|an, identify|identifies as"
	// For words that also describe things, or are names.
	personIs = "i am|was, we are, he|she|user is|was, as a"
	having   = owning + `, have, has, had, having, got, developed, caught, contracted, survived, beat, battling, fighting, managing, manage, manages,
		suffer|suffers|suffered|suffering from|with, struggle|struggles|struggled|struggling|live|lives|living|deal|deals|dealing|coping with,
		recover|recovering|recovered|died from|of, treated|treatment|medication|meds|pills|therapy|hospitalized|hospitalised|positive for, due to, because of`
	taking = owning + ", take, takes, taking, took, am|is|was|been|me on, use, uses, using, started, prescribed, prescribed me, stopped, inject, injects"

	conditions = `diabetes|prediabetes|cancer|lymphoma|melanoma|tumor|tumour|asthma|epilepsy|seizures|hiv|aids|herpes,
		chlamydia|std|sti|pneumonia|lupus|pcos|crohn|crohns|ibs|copd|dementia|alzheimer|alzheimers,
		parkinson|parkinsons|hypertension|hypothyroidism|migraines|psoriasis|eczema|glaucoma|insomnia|depression|anxiety,
		ptsd|ocd|adhd|autism|dyslexia|schizophrenia|bipolar|anorexia|bulimia|alcoholism|infertility|miscarriage|abortion|pregnancy|disability|pacemaker|concussion|gout|illness,
		stent|hernia|ulcer|ulcers|tinnitus|vertigo|sciatica|emphysema|apnea|aneurysm|arrhythmia|afib|ibd|bpd|als|hpv|tourette|tourettes|cataracts|hysterectomy`
	drugs = "insulin|metformin|ozempic|warfarin|statins|levothyroxine|prednisone|methotrexate|sertraline|zoloft|prozac|" +
		"escitalopram|lexapro|citalopram|bupropion|wellbutrin|xanax|valium|lithium|adderall|ritalin|methadone|oxycodone|gabapentin|antidepressants|antidepressant|" +
		"antipsychotics|antiretrovirals|hrt|medication|medications|meds|inhaler|amlodipine|omeprazole|albuterol"
	commonDrugs = "penicillin|amoxicillin|aspirin|ibuprofen|nsaids|codeine|morphine|opioids|paracetamol|acetaminophen|antibiotics|sulfa|naproxen|decongestants"
)

var (
	setPhrases = english.NewSet("disease syndrome disorder license licence") // the possessive before these names no person
	notMedical = english.NewSet("diagnosis prognosis symbiosis osmosis metamorphosis hypnosis apotheosis academia bohemia homeopathy osteopathy nostalgia")
	endings    = []struct{ ending, word string }{
		{"itis", "illness"}, {"osis", "illness"}, {"emia", "illness"}, {"opathy", "illness"}, {"algia", "illness"}, {"ectomy", "surgery"},
		{"statin", "meds"}, {"pril", "meds"}, {"sartan", "meds"}, {"olol", "meds"}, {"azepam", "meds"}, {"oxetine", "meds"}, {"glutide", "meds"}, {"umab", "meds"},
	}
)

func generalise(word string) string {
	if word[0] <= '9' && strings.HasSuffix(word, "mg") {
		return "mg"
	}
	for _, e := range endings {
		if len(word) > 6 && strings.HasSuffix(word, e.ending) && !notMedical[word] {
			return e.word
		}
	}
	return word
}

var initialism = regexp.MustCompile(`\b(?:have|has|with|from) (?:[a-z]+ )?(?:MS|TB|RA|ADD|CFS)(?:$|[.,;!)]| (?:and|but|so|since|which|too)\b)`)

var healthRules = []rule{
	{
		category: Health,
		ties:     phrases(having),
		terms: phrases(conditions + `, cerebral palsy, sleep apnea|apnoea,
		heart|kidney|liver|lung|lyme|autoimmune|thyroid|skin|medical|health disease|condition|failure|disorder, heart|panic|anxiety attack|attacks, a stroke,
		eating|personality|panic|bleeding|sleep disorder, mental illness, chronic pain|fatigue|illness, high|low blood pressure, high cholesterol,
		drinking|drug|gambling problem|addiction, alcohol|opioid addiction, surgery|chemotherapy|chemo|dialysis|ivf|transplant|biopsy`),
	},
	{category: Health, ties: phrases("have, has, had, got, caught"), terms: phrases("covid, long covid")},
	// These have other senses, so they count only in capitals and where no name follows, as it does in "MS Word".
	{category: Health, ties: phrases("have, has, live|lives|living with, suffer|suffers from"), terms: phrases("ms|tb|ra|add|cfs"), needs: initialism},
	{
		category: Health,
		ties:     phrases(being),
		terms: phrases(`diabetic|prediabetic|asthmatic|epileptic|autistic|bipolar|schizophrenic|dyslexic|anemic|anaemic|anorexic,
		bulimic|pregnant|infertile|suicidal|alcoholic|immunocompromised|hospitalized|hospitalised, hiv, expecting a baby|child, terminally ill, cancer survivor,
		recovering alcoholic|addict, in therapy|rehab|remission, on dialysis|chemo|chemotherapy, addicted to alcohol|drugs|opioids|painkillers|heroin|cocaine|gambling`),
	},
	{category: Health, ties: phrases(personIs + ", i have been"), terms: phrases("disabled|depressed|diagnosed")},
	{category: Health, loose: true, ties: phrases("have, has, suffer|suffers from"), terms: phrases("disease|syndrome|disorder")},
	{category: Health, ties: phrases(taking), terms: phrases(drugs + ", mg, blood thinners, beta blockers, birth control")},
	{
		category: Health,
		ties:     phrases(owning + ", see, sees, seeing"),
		terms:    phrases("therapist|psychiatrist|psychologist|oncologist|cardiologist|neurologist"),
	},
	{
		category: Health,
		ties:     phrases(owning),
		terms:    phrases("diagnosis|prognosis|a1c|cholesterol|sobriety, blood pressure|sugar|test|type, mental health is|has"),
	},
	{
		category: Health,
		terms: phrases(`diagnosed with, diagnosed me|him|her, tested positive, undergoing|underwent|starting|started chemo|chemotherapy|surgery|dialysis|ivf|therapy,
		go|goes|going|went to therapy|rehab, attempted suicide, getting|receiving treatment, been sober`),
	},

	{
		category: Health, safety: true,
		terms: phrases(`allergic, anaphylactic, lactose|gluten|dairy|fructose|histamine intolerant, intolerant to, hard of hearing,
		visually|hearing impaired, sensitive to gluten|dairy|lactose|latex|sulfites|caffeine, wheelchair user|bound,
		not|never take|have|use|tolerate ` + drugs + "|" + commonDrugs + `, not|never be given|prescribed, reaction|reacts|react to ` + commonDrugs + `,
		avoid ` + commonDrugs + `, not climb|manage|use stairs, not eat|have|digest|tolerate gluten|lactose|peanuts|nuts|shellfish|dairy`),
	},
	{
		category: Health, safety: true,
		ties:  phrases(having + ", " + being),
		terms: phrases("allergy|allergies|intolerance|anaphylaxis|celiac|coeliac, gluten sensitivity"),
	},
	{
		category: Health, safety: true,
		ties:  phrases(owning + ", use, uses, using, need, needs, require, requires, carry, carries, wear, wears, am|is in, rely|relies on"),
		terms: phrases("wheelchair|epipen|crutches, screen reader, hearing aid|aids, guide|service dog, step free, mobility scooter|aid, sign language interpreter"),
	},
	{
		category: Health, safety: true,
		ties:  phrases("i am, he|she|user is"),
		terms: phrases("deaf|colorblind|colourblind|paraplegic, color|colour|legally blind"),
	},
}
