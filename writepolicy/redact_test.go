package writepolicy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// The made-up secrets are joined here, so that no scanner trips on this file.
const (
	noise       = "9fK2mQ7xLp4Zr8Tw" + "1Vb6Nc3Hd5Js0Ye7Ua2G"
	madeUpToken = "ghp" + "_" + noise
	madeUpCard  = "4111 1111 " + "1111 1111"
)

func TestRedactRemovesTheSecretAndNothingElse(t *testing.T) {
	for _, test := range []struct{ around, secret, rule string }{
		{"Use § for CI.", madeUpToken, "github-pat"},
		{"§ # gitleaks:allow", madeUpToken, "github-pat"},
		{"It is §, I think", "AIza" + noise[:35], "gcp-api-key"},
		{"(§)", "dp.pt" + "." + noise + "abc1234", "doppler-api-token"},
		{"export BILLING_SECRET=§", noise[:24], "generic-api-key"},
		{"my key is §.", "sk" + "-test1234567890", "key-lookalike"},
		{"try §", "sk" + "-proj-abcdefghijklmnopqrstuvwx", "key-lookalike"},
		{"§ works", "ghp" + "_aaaaaaaaaaaaaaaaaaaa", "key-lookalike"},
		{"id §", "AKIA" + "IOSFODNN7EXAMPLE", "key-lookalike"},
		{"鍵は§です", "sk" + "_live_abc123def456", "key-lookalike"},
		{"Authorization: Bearer §", "abc123.def456", "bearer-token"},
		{"Authorization: Basic §", "dXNlcjpw" + "YXNzd29yZA==", "authorization-header"},
		{"session §", "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0." + noise, "jwt"},
		{"postgres://app:§@db.internal:5432/shop", "s3cr@t", "url-credentials"},
		{"curl -u § localhost", "ann:" + "tr0ub4dor", "curl-auth-user"},
		{"Here:\n§\nThanks", "-----BEGIN RSA PRIVATE" + " KEY-----\n" + noise + noise + "\nAb==\n-----END RSA PRIVATE KEY-----", "private-key"},
		{"§\nThat is all I have", "-----BEGIN PRIVATE" + " KEY-----\n" + noise, "private-key"},
		{"The API key for staging is §", "550e8400-e29b-41d4-a716-446655440000", "labelled-key"},
		{"Here is my API key: §", "abc123xyz", "labelled-key"},
		{"the token is §", "zq81xk29fjw7m3p0", "labelled-token"},
		{"my key is §", noise, "labelled-secret"},
		{"password is §", "letmein", "password"},
		{"My password: §", "blue whale song", "password"},
		{"my password is §", "hunter2", "password"},
		{"My password is §. Keep it safe.", "swordfish", "password"},
		{"my password is § and I like tea", "Tr0ub4dor&3", "password"},
		{"my password is §", "correct horse battery staple", "password"},
		{"my password is §", "password", "password"},
		{"my password is §", "123456", "password"},
		{"my password is §", "Summer(2024)x", "password"},
		{"the wifi password's '§'", "correct horse", "password"},
		{"The password for my work laptop is §.", "Blue!Moon", "password"},
		{"My bank password, by the way, is §", "otter99", "password"},
		{"I changed my password to § today", "kiwi-2024", "password"},
		{"login ann, password §", "p4ssw0rd", "password"},
		{"Password: §", "marmalade", "password"},
		{"DB_PASSWORD=§\nDB_PORT=5432", "marmalade", "password"},
		{`{"password": "§"}`, "open sesame", "password"},
		{"§ is my password", "hunter2", "password"},
		{"Mein Passwort ist §", "geheim123", "password"},
		{"我的密码是§。", "abc12345", "password"},
		{"mysql -u root -p§ shop", "otter99", "command-password"},
		{"sshpass -p '§' ssh ann@build", "otter99", "command-password"},
		{"redis-cli -h cache -a § ping", "otter99", "command-password"},
		{"my login is ann / §.", "hunter2", "login-pair"},
		{"creds are deploy:§", "Wint3r2024", "login-pair"},
		{"My password is not that, it's §", "Rose99x", "password"},
		{"Password for the router? It's §.", "otter99", "password"},
		{"The safe combination is §", "12-44-31", "pin"},
		{"I use § as my password everywhere", "Falcon_88", "password"},
		{"The password, in case you need it, is §", "otter99", "password"},
		{"pin: §", "4821", "pin"},
		{"The PIN for my debit card is §.", "0042", "pin"},
		{"cvv §", "123", "card-code"},
		{"Charge § 12/27", madeUpCard, "card-number"},
		{"pay the order with §.", "5555555555" + "554444", "card-number"},
		{"amex §", "3782-822463" + "-10005", "card-number"},
	} {
		got, rules := writepolicy.Default().Redact(strings.Replace(test.around, "§", test.secret, 1))
		assert.Equal(t, strings.Replace(test.around, "§", "[REDACTED]", 1), got)
		assert.Contains(t, rules, test.rule, test.around)
	}
}

func TestRedactLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"My password is too weak.", "I forgot my password.", "My password is expired", "my password was stolen last week", "The password is case sensitive.",
		"The password must be 12 characters.", "My password is 16 characters long", "My password manager is 1Password.", "A strong password is essential.",
		"Password: required", "password = os.getenv('DB_PASSWORD')", "password: ${DB_PASSWORD}", "password: string", "Password reset failed with error 4031",
		"Bitwarden2 is my password manager", "My password is in the vault", "Send the password to ann2@example.org", "the password policy is NIST-800",
		"Connect the LED to pin 13.", "My pin is blocked", "I spin 1000 times", "She is the bearer of good news", "Authorization: Bearer YOUR_TOKEN",
		"Use an sk-learn-compatible model for task-1234567890.", "We toured ASIA and Slovakia.", "https://example.org:8080/a@b", "postgres://user:${PASS}@host/db",
		"Order 4111111111" + "111111 is late", "Order 112-4432109-7765012", "Reference 1234 5678 9012 3456", "pi is 3.4111111111" + "111111",
		"idempotency key: 550e8400-e29b-41d4-a716-446655440000", "The API fix is in commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
		"My secret word is zq81xk29fjw7", "marker zorblatt7f3a9c2e1b", "primary_key = customer_id_2024", "The key, mk7q2x9z4w8v, opens nothing",
		"mysql -u root -p shop", "mysql -p$MYSQL_PWD", "mysql -P3306", "docker run -p 8080:80 web", "The login is slow / broken", "The login is https://example.org/v2",
		"My password is not working, it's 3 days now", "The password is hashed, but sha256 is too fast",
		"Write to ann@example.org or call +44 20 7946 0958.", "The token limit is 128000.",
	} {
		got, rules := writepolicy.Default().Redact(text)
		assert.Equal(t, text, got)
		assert.Empty(t, rules, text)
	}
}

func TestRedactFollowsThePolicy(t *testing.T) {
	policy := parsed(t, `redact: {secrets: false, cards: false, emails: true, phones: true, patterns: {badge: 'EMP-\d{4}', shout: '[A-Z]{8}'}}`)
	got, rules := policy.Redact("EMP-1234: ann@example.org, +44 20 7946 0958, (415) 555-0133, call 4155550133; pin: 4821, on 2021-03-01, order 1234567890")
	assert.Equal(t, "[REDACTED]: [REDACTED], [REDACTED], [REDACTED], call [REDACTED]; pin: 4821, on 2021-03-01, order 1234567890", got)
	assert.Equal(t, []string{"badge", "email", "phone"}, rules, "a pattern does not match the mark itself")
}

func TestScreenPayload(t *testing.T) {
	payload := []byte(`{"id": 9007199254740993, "pin": 4821,  "password":"hunter2", "args": "{\"k\": \"` + madeUpToken + `\"}", "tags": ["password", "v2.0.1", "<\ud83d"]}`)

	kept, err := writepolicy.Default().ScreenPayload(payload)
	require.NoError(t, err)
	assert.Equal(t, payload, kept)

	redacting := parsed(t, "payloads: redact")
	redacted, err := redacting.ScreenPayload(payload)
	require.NoError(t, err)
	assert.Equal(t, strings.NewReplacer("4821", `"[REDACTED]"`, "hunter2", "[REDACTED]", madeUpToken, "[REDACTED]").Replace(string(payload)), string(redacted))

	redacted, err = redacting.ScreenPayload([]byte("not JSON " + madeUpToken))
	require.NoError(t, err)
	assert.Equal(t, "not JSON [REDACTED]", string(redacted))

	_, err = redacting.ScreenPayload([]byte{0xff, 0})
	require.ErrorIs(t, err, memory.ErrInvalid)

	refusing := parsed(t, "payloads: refuse")
	_, err = refusing.ScreenPayload(payload)
	require.ErrorIs(t, err, memory.ErrInvalid)
	_, err = refusing.ScreenPayload(nil)
	require.NoError(t, err)
}
