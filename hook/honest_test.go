package hook_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/login"
)

func TestSearchingAnEnvFile(t *testing.T) {
	p := newPlace(t)
	p.write(".env", `# Logging
LOG_LEVEL=debug
export PORT=3000
API_URL=https://api.example.com/v1
EMPTY_TOKEN=
DB_PASSWORD=hunter2
DATABASE_URL=postgres://app:s3cret@db/app
# OLD_SECRET=swordfish
BLOB=9f8a7b6c5d4e3f2a1b0c
DBPASS=hunter3
APP_CREDS=bob:hunter2
STORE=bob:hunter2@tcp(db:3306)/app
NOTE=on # password: abc
SIGNING_KEY="first
MODE=second
"
`)
	p.lines("pass", "grep LOG_LEVEL .env", "grep '^LOG_LEVEL=' .env", "grep -nE '^(LOG_LEVEL|API_URL)=' .env", `grep 'LOG_LEVEL\|PORT' .env`,
		"rg -i log_level .env", "cat .env | grep -w PORT", "grep PORT < .env", "grep PORT .env | cut -d= -f2", "grep EMPTY_TOKEN .env",
		"grep -r PORT .env", "grep PORT .env*", "grep PORT .env .env.absent",
		"grep MISSING .env", "grep URL .env | grep -v DATABASE", "sed -n 's/^LOG_LEVEL=//p' .env", "awk -F= '/^LOG_LEVEL/ {print $2}' .env",
		"echo LOG_FILE=a.log >> .env && grep LOG_ .env", "sed -i s/debug/info/ .env && grep LOG_LEVEL .env")
	p.lines("secret-read", "grep PASSWORD .env", "grep URL .env", "grep OLD .env", "grep BLOB .env", "grep NOTE .env", "grep MODE .env",
		"grep -v LOG_LEVEL .env", "grep -A5 LOG_LEVEL .env", "grep -5 LOG_LEVEL .env", "grep -z LOG_LEVEL .env", "grep -e PORT -e DB_ .env",
		`grep '\<DB_' .env`, `grep 'DB_\(PASS\)' .env`, `grep "$NAME" .env`, "grep -f names .env", "grep '' .env", "grep -i db_pass .env",
		"grep -n . .env | grep ^6", "rg --passthru PORT .env", "sed '/PORT/p' .env", "awk '/EMPTY/ {getline; print}' .env",
		"cat .env | tee copy | grep PORT", "cat .env | { head; grep PORT; }", "grep PORT .env.absent", "grep URL .env*", "grep -r PORT --include=.env .",
		"ssh web1 grep PORT .env",
		"cp ../widgets/.env . && grep PORT .env", `echo "PORT=$SECRET" >> .env; grep PORT .env`)
	p.lines("secret-read", "grep DBPASS .env", "grep CREDS .env", "grep ^STORE= .env")
	p.expect("secret-read", "the hint", p.shell("grep URL .env"), "grep '^NAME=' .env")

	p.write("~/.npmrc", "registry=https://registry.example.com\n//registry.example.com/:_authToken=abc\n")
	p.lines("pass", "sed 's/=.*/=***/' ~/.npmrc", "grep ^registry ~/.npmrc")
	p.lines("secret-read", "grep registry ~/.npmrc")
	p.write("~/.pypirc", "[pypi]\npassword: abc\n")
	p.lines("secret-read", "sed 's/=.*/=***/' ~/.pypirc")
}

func TestEnvFilesThatGitTracks(t *testing.T) {
	p := newPlace(t)
	const standIns = "PORT=1\nDB_PASSWORD=test\n"
	for _, name := range []string{".env.test", ".env.production", ".env.ci"} {
		p.write(name, standIns)
	}
	p.write(".env", "PORT=1\n")
	p.git("-C", p.dir, "add", "--force", ".env", ".env.test", ".env.production")
	p.lines("pass", "cat .env.test", "cp .env.test /tmp/settings", "cat .env")
	p.expect("pass", "Read", p.tool("Read", object{"file_path": p.path(".env.test")}))
	p.lines("secret-read", "cat .env.ci", "cat .env.production", "cp .env.production .env.test && cat .env.test")
	p.write(".env.test", standIns+"API_TOKEN=abc\n")
	p.lines("secret-read", "cat .env.test")
}

func TestAnExtensionIsNoMissingCommand(t *testing.T) {
	p := newPlace(t)
	p.lines("pass", "gh tidy")
	extension, err := filepath.Rel(p.dir, filepath.Join(config.DataDir(), "extensions/gh-tidy/gh-tidy"))
	check(t, err)
	p.write(extension, "#!/bin/sh\n")
	p.lines("raw-write", "gh tidy")
}

func TestACommandOfLaterGhsWritesOnlyWhereItExists(t *testing.T) {
	p := newPlace(t)
	want := "pass"
	if p.Command(p.GH, "event", "--help").Run() == nil {
		want = "raw-write"
	}
	p.lines(want, "gh event subscription create --resource x", "gh event subscription delete s", "gh event listen --resource x")
	p.lines("pass", "gh event subscription list", "gh event subscription view s")
}

func TestWritesThatReachTheBroker(t *testing.T) {
	p := newPlace(t)
	const comment = "gh issue comment 1 -b x"
	const address = " -d '{}' http://api.github.com/repos/acme/widgets/issues/1/comments"
	curl := "curl --unix-socket '" + login.Socket() + "'"
	p.lines("raw-write", comment, curl+address)

	record, err := json.Marshal(object{"version": 1, "socket": login.Socket()})
	check(t, err)
	p.write("~/.config/safegh/connection.json", string(record))
	p.lines("pass", comment, "gh api repos/acme/widgets/issues -f title=x", curl+address)
	p.lines("raw-write", "GH_TOKEN=abc "+comment, "GH_CONFIG_DIR=/tmp/gh "+comment, "GH_HOST=git.example.com "+comment, "env -i "+comment,
		"sudo "+comment, "gh config set http_unix_socket ''; "+comment, "rm ~/.config/gh/config.yml; "+comment, "gh extension exec tidy",
		"gh api -H 'Authorization: token abc' repos/acme/widgets/issues -f title=x",
		"curl"+address, "curl --unix-socket /tmp/other.sock"+address, curl+" -H 'Authorization: token abc'"+address, curl+" localhost --next"+address)
}

func TestAContributorsPushes(t *testing.T) {
	p := newPlace(t)
	p.git("remote", "add", "fork", "https://github.com/mona/widgets.git")
	p.expect("foreign-owner", "a fork of something else", p.shell("git push fork HEAD"), "instead: git push origin HEAD")

	p.git("remote", "set-url", "origin", "https://github.com/stranger/widgets.git")
	p.lines("pass", "git push -u fork HEAD")
	const elsewhere = "git push https://github.com/helper/widgets.git HEAD"
	p.expect("foreign-owner", elsewhere, p.shell(elsewhere), "instead: git push fork HEAD")
	p.lines("foreign-owner", "git push https://github.com/mona/notes.git HEAD")

	p.git("remote", "remove", "fork")
	if a := p.shell(elsewhere); strings.Contains(a.text, "instead") {
		t.Errorf("a push is offered that the login has no right to:\n%s", a.text)
	}
	p.GitHub.Inject(fakegithub.Fault{Times: fakegithub.Always, Drop: true})
	p.lines("pass", "git push https://github.com/mona/widgets.git HEAD")

	p.policy(`allow = ["@me"]`)
	p.lines("pass", "git push https://github.com/mona/notes.git HEAD")
	p.lines("foreign-owner", elsewhere)
}
