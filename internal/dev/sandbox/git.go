package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const gitConfig = `[user]
	name = Mona
	email = mona@example.com
[init]
	defaultBranch = main
[maintenance]
	auto = false
`

const remoteConfig = `[remote "origin"]
	url = https://github.com/acme/widgets.git
	fetch = +refs/heads/*:refs/remotes/origin/*
[branch "main"]
	remote = origin
	merge = refs/heads/main
[branch "feature/x"]
	remote = origin
	merge = refs/heads/feature/x
`

// history is input for git fast-import, which makes every commit and ref in one
// process, and prints the two commits' hashes.
const history = `commit refs/heads/main
mark :1
committer Mona <mona@example.com> 1767225600 +0000
data <<END
Start the project
END
M 644 inline README.md
data <<END
# Widgets
END

commit refs/heads/feature/x
mark :2
committer Mona <mona@example.com> 1767229200 +0000
data <<END
Cache widgets
END
from :1
M 644 inline widget.go
data <<END
package widgets
END

reset refs/remotes/origin/main
from :1

reset refs/remotes/origin/feature/x
from :2

get-mark :1
get-mark :2
`

func (s *Sandbox) makeCheckout() error {
	if err := os.MkdirAll(s.Checkout, 0o700); err != nil {
		return err
	}
	if _, err := s.Git("init", "--quiet", "--initial-branch=feature/x"); err != nil {
		return err
	}
	hashes, err := s.git(history, "fast-import", "--quiet")
	if err != nil {
		return err
	}
	for hash := range strings.FieldsSeq(hashes) {
		s.GitHub.AddCommit("acme/widgets", hash)
	}
	path := filepath.Join(s.Checkout, ".git", "config")
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, append(config, remoteConfig...), 0o600); err != nil {
		return err
	}
	_, err = s.Git("reset", "--quiet", "--hard")
	return err
}

// Git runs git in the checkout, and returns its output without the final newline.
func (s *Sandbox) Git(args ...string) (string, error) { return s.git("", args...) }

func (s *Sandbox) git(stdin string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := s.Command("git", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// AcceptPushes sends pushes for acme/widgets to a local bare repository, and
// returns its path. The fetch URL, which gh reads, still names github.com.
// Until this is called every push fails, as every fetch always does.
func (s *Sandbox) AcceptPushes() (string, error) {
	bare := filepath.Join(s.dir, "origin.git")
	if _, err := s.Git("clone", "--quiet", "--bare", ".", bare); err != nil {
		return "", err
	}
	_, err := s.Git("config", "--global", "url."+bare+".pushInsteadOf", "https://github.com/acme/widgets.git")
	return bare, err
}
