package secrets_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/secrets"
)

func TestSecretNames(t *testing.T) {
	for names, want := range map[string]bool{
		"DB_PASSWORD PGPASSWORD MYSQL_PWD DB_PASS password GPG_PASSPHRASE SSHPASS REDISCLI_AUTH":          true,
		"TOKEN GH_TOKEN NPM_TOKEN2 GITHUB_TOKEN_ACME GH_PAT npm_config__authToken VAULT_TOKEN":            true,
		"CLIENT_SECRET SECRET_KEY_BASE AWS_SECRET_ACCESS_KEY AZURE_CREDENTIALS FILE_SERVER_SECRET":        true,
		"OPENAI_API_KEY APIKEY SSH_PRIVATE_KEY RAILS_MASTER_KEY STRIPE_KEY API_KEY_PROD INPUT_REPO-TOKEN": true,

		"PATH PWD OLDPWD HOME USER KEY GIT_ASKPASS GIT_AUTHOR_NAME XAUTHORITY KEYBOARD_LAYOUT BYPASS_CACHE": false,
		"DB_PASSWORD_FILE TOKEN_PATH SSH_AUTH_SOCK OAUTH_TOKEN_URL PASSWORD_STORE_DIR SECRET_NAME":          false,
		"MAX_TOKENS TOKENIZERS_PARALLELISM AWS_ACCESS_KEY_ID SECRET_ARN GIT_CONFIG_KEY_0 GPG_KEY CACHE_KEY": false,
		"SSH_PUBLIC_KEY NEXT_PUBLIC_API_KEY STRIPE_PUBLISHABLE_KEY SONAR_PROJECT_KEY":                       false,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := secrets.IsSecretName(name); got != want {
				t.Errorf("IsSecretName(%q) = %v", name, got)
			}
		}
	}
}

func TestValuesThatCount(t *testing.T) {
	for _, value := range []string{
		"vX9-quartz-lantern", "hunter2hunter2", "correct-horse-battery-staple", "correcthorsebatterystaple", "Tr0ub4dor&3",
		"kQzRwPxLmN", "deadbeef12345678", "/Xk3jP9qL+aZ0/bN7c", "two words 99", "a=b=c=d=e", "pässwörter-9",
	} {
		want := []secrets.Known{{Name: "DB_PASSWORD", Value: value}}
		if got := secrets.InEnvironment([]string{"DB_PASSWORD=" + value + "\n", "GREETING=" + value}); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", value, got)
		}
	}
	for _, value := range []string{
		"", "true", "x9!", "postgres", "password", "Password123", "passw0rd", "changeme", "CHANGE_ME", "test", "test-token-1",
		"your-api-key-here", "mysecretpassword", "disabled", "Production", "12345678", "10.0.0.1:5432", "ghp_xxxxxxxxxxxx", "********",
		"/run/secrets/db", "~/.ssh/id_ed25519", "./key.json", "/Users/mona/key", "op://work/db/password", "${DB_PASSWORD}", "<fill this in>",
	} {
		if got := secrets.InEnvironment([]string{"DB_PASSWORD=" + value}); got != nil {
			t.Errorf("%q gives %q", value, got)
		}
	}
}

func TestPasswordsInsideValues(t *testing.T) {
	for value, want := range map[string]string{
		"postgres://app:vX9quartz@db:5432/app":           "vX9quartz",
		"redis://:vX9quartz@cache":                       "vX9quartz",
		"mongodb://app:vX9%40quartz@a:1,b:2/app":         "vX9%40quartz vX9@quartz",
		"mysql://app:vX9@quartz@db/app":                  "vX9@quartz",
		"jdbc:postgresql://db/app?password=vX9quartz&a=": "vX9quartz",
		"Server=db;Password=vX9quartz;User=app":          "vX9quartz",
		"postgres://postgres:postgres@localhost/app":     "",
		"https://example.com:8443/@mona":                 "",
		"ssh://git@github.com/acme/widgets":              "",
	} {
		var got []string
		for _, known := range secrets.InEnvironment([]string{"DATABASE_URL=" + value}) {
			got = append(got, known.Value)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", value, got, want)
		}
	}
}

func TestFindKnown(t *testing.T) {
	known := secrets.InEnvironment([]string{"DB_PASSWORD=vX9-quartz", "APP_SECRET=BEGIN\nq1w2e3r4\n\nz9x8c7v6\nEND\n"})
	for text, want := range map[string]string{
		"":                                     "",
		"Set $DB_PASSWORD first.":              "",
		"vX9-quart":                            "",
		"BEGIN\n…\nEND":                        "",
		"It failed with vX9-quartz.":           "DB_PASSWORD",
		"BEGIN\nq1w2e3r4\n\nz9x8c7v6\nEND":     "APP_SECRET",
		"BEGIN q1w2e3r4 z9x8c7v6 END":          "APP_SECRET",
		`"BEGIN\nq1w2e3r4\n\nz9x8c7v6\nEND\n"`: "APP_SECRET",

		"> BEGIN\r\n> q1w2e3r4\r\n> z9x8c7v6\r\n> END": "APP_SECRET",
	} {
		if got := secrets.FindKnown(text, known); got != want {
			t.Errorf("FindKnown(%q) = %q, want %q", text, got, want)
		}
	}
	if got := secrets.FindKnown("any text", []secrets.Known{{Name: "BLANK", Value: " \n"}}); got != "" {
		t.Errorf("a blank value was found, as %s", got)
	}
}

func TestEnvironmentDumps(t *testing.T) {
	environ := []string{
		"PATH=/usr/bin:/bin", "HOME=/home/mona", "USER=mona", "LANG=C", "TERM=xterm", "EDITOR=code --wait", "CI=1", "EMPTY=", "NOTE=a\nb", `ODD=it's "$x"`,
	}
	for script, want := range map[string]bool{
		`env`:                         true,
		`printenv | sort`:             true,
		`export -p`:                   true,
		`set -o posix; export -p`:     true,
		`sh -c 'export -p'`:           true,
		`echo Run $(env) to see them`: true,
		`env | sed 's/^/> /'`:         true,
		`printf '%s\\n' $(env)`:       true,

		`env | grep -E '^(LANG|TERM|CI)='`:      false,
		`env | grep -E '^(LANG|TERM|CI|USER)='`: false,
		`yes LANG=C | head -50`:                 false,
		`compgen -e`:                            false,
		`env | sed 's/=.*/=redacted/'`:          false,
		`env | sed 's/$/2/'`:                    false,
		`env | sed 's/^/MY_/'`:                  false,
	} {
		cmd := exec.Command("bash", "--norc", "-c", script)
		cmd.Env = environ
		text, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		if got := secrets.IsEnvironmentDump(string(text), environ); got != want {
			t.Errorf("%s: got %v for\n%s", script, got, text)
		}
	}
}

func TestPartOfALargeEnvironment(t *testing.T) {
	var environ []string
	for i := range 100 {
		environ = append(environ, fmt.Sprintf("NAME_%d=value %[1]d", i))
	}
	for lines, want := range map[int]bool{10: false, 25: true} {
		if got := secrets.IsEnvironmentDump(strings.Join(environ[:lines], "\n"), environ); got != want {
			t.Errorf("%d lines: got %v", lines, got)
		}
	}
}
