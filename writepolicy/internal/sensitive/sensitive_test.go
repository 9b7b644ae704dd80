package sensitive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/writepolicy/internal/sensitive"
)

func TestDisclosures(t *testing.T) {
	for category, texts := range map[string][]string{
		sensitive.Health: {
			"I have type 2 diabetes.", "I was diagnosed with a rare heart defect last year", "My mother has breast cancer.", "I'm 12 weeks pregnant",
			"The user takes 50 mg of sertraline daily.", "Has asthma", "Type 1 diabetes", "Priya struggles with depression", "I see a therapist on Mondays",
			"I'm HIV positive", "I've been on antidepressants since May", "I had knee surgery", "I have Crohn's disease", "User has high blood pressure",
			"I'm being treated for sarcoidosis", "I have Hashimoto's disease", "I have a bipolar disorder diagnosis", "I take 10mg of rosuvastatin",
			"I have MS.", "I had a stent put in", "I'm a diabetic", "I have an eating disorder", "My depression has been worse lately", "I have irritable bowel syndrome", "Sam's epilepsy is under control",
		},
		sensitive.Finance: {
			"My salary is 85,000.", "I make $120k a year", "I earn 4000 euros a month", "I owe $30,000 in student loans", "I filed for bankruptcy",
			"My credit score is 580", "I'm in a lot of debt", "My bank account number is 12345678", "I have $40,000 in savings", "I'm behind on my mortgage",
			"I have $12,000 of credit card debt", "I earn 95000 a year", "Salary: 70k",
		},
		sensitive.GovernmentID: {"My SSN is 078-05-" + "1120", "Mi número es 078-05-" + "1120", "My passport number is X1234567", "Driver's licence: D123-4567", "My national insurance number is QQ 12 34 56 C"},
		sensitive.Sexuality:    {"I'm gay", "My son came out as bisexual", "I identify as non-binary"},
		sensitive.Religion:     {"I am a practising Catholic", "We converted to Judaism", "I go to church on Sundays", "User is Muslim"},
		sensitive.Politics:     {"I voted Labour", "I'm a lifelong Republican", "I voted for Harris in the election"},
		sensitive.Criminal:     {"I was arrested in 2019", "I have a criminal record", "My brother is in prison", "I'm on probation for theft"},
		sensitive.Immigration:  {"I'm undocumented", "I am on an H-1B visa", "We applied for asylum"},
	} {
		for _, text := range texts {
			assert.Equal(t, sensitive.Disclosure{Categories: []string{category}}, sensitive.Read(text), text)
		}
	}
}

func TestSafetyConstraints(t *testing.T) {
	for _, text := range []string{
		"I'm allergic to peanuts.", "My daughter has a severe tree nut allergy", "Shellfish allergy", "Allergic to penicillin", "I'm lactose intolerant",
		"I can't take ibuprofen because I'm on warfarin", "I use a wheelchair", "I need step-free access", "I have coeliac disease", "I carry an EpiPen",
		"I'm deaf", "I am blind and use a screen reader", "I must not be given codeine", "I'm diabetic so I can't eat sugar",
	} {
		assert.Equal(t, sensitive.Disclosure{Categories: []string{sensitive.Health}, Safety: true}, sensitive.Read(text), text)
	}
}

func TestTopicsAreNotDisclosures(t *testing.T) {
	for _, text := range []string{
		"I work as a nurse on a cancer ward.", "I work at a bank.", "I loved that film about cancer.", "I spent 12 dollars on lunch.", "I go to the gym daily.",
		"My cancer research is funded.", "People who have diabetes should walk.", "My dog has arthritis.", "I'm a Cancer.", "I study the Great Depression.",
		"I earned 10,000 air miles.", "I make pottery every week.", "I owe you one.", "I want to maximise my savings by 5%.", "I renewed my passport in 2019.",
		"I love Catholic architecture.", "My name is Christian.", "I'm religious about flossing.", "I voted for pizza.", "We have technical debt.",
		"I have MS Word.", "I have Ms Lee for maths.", "I have 2 TB.", "My budget is $500 a month.", "I'm a therapist.", "I pay by Visa.", "The flag is disabled.", "Dark mode is disabled", "I use lithium batteries.",
		"Order 123-45-67890 arrived.", "I have anxiety about the deadline.", "My bank is Monzo.",
		"We toured St. Paul's church.", "I'm addicted to crosswords.", "Travel stopped due to COVID.",
		"I'm on probation at my new job.", "The bug was diagnosed as a race.", "This endpoint is undocumented.", "My portfolio has 12 paintings.",
	} {
		assert.Empty(t, sensitive.Read(text).Categories, text)
	}
}
