package review

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

// A Ref names a pull request, by number or by its head branch.
type Ref struct {
	Repo   Repo // empty unless a URL named it
	Number int
	// Comment is the number of the review comment that a URL pointed at, if it did.
	Comment string

	head      string
	headOwner string // empty for a branch of Repo itself
}

// ParseRef reads a pull request as gh does: NUMBER, #NUMBER, URL, BRANCH or OWNER:BRANCH.
func ParseRef(s string) (Ref, error) {
	if strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://") {
		return parseURL(s)
	}
	if number, err := strconv.ParseInt(strings.TrimPrefix(s, "#"), 10, 32); err == nil && number > 0 {
		return Ref{Number: int(number)}, nil
	}
	owner, branch, qualified := strings.Cut(s, ":")
	if !qualified {
		owner, branch = "", s
	}
	if branch == "" {
		return Ref{}, fmt.Errorf("%q is not a pull request's number, URL or branch", s)
	}
	return Ref{head: branch, headOwner: owner}, nil
}

func parseURL(s string) (Ref, error) {
	invalid := fmt.Errorf("%s is not a pull request's URL", s)
	u, err := url.Parse(s)
	if err != nil {
		return Ref{}, invalid
	}
	parts := strings.Split(strings.TrimPrefix(u.Path, "/"), "/") // OWNER/REPO/pull/NUMBER/…
	if len(parts) < 4 || parts[2] != "pull" {
		return Ref{}, invalid
	}
	number, err := strconv.ParseInt(parts[3], 10, 32)
	name, nameErr := repo.Parse(s, "")
	if err != nil || nameErr != nil || number <= 0 {
		return Ref{}, invalid
	}
	return Ref{Repo: name, Number: int(number), Comment: commentNumber(s)}, nil
}

// commentNumber reads the end of a link to a review comment: #discussion_r123
// on the conversation page, #r123 on the page of changed files.
func commentNumber(link string) string {
	_, fragment, _ := strings.Cut(link, "#")
	number, ok := strings.CutPrefix(strings.TrimPrefix(fragment, "discussion_"), "r")
	if _, err := strconv.ParseUint(number, 10, 64); !ok || err != nil {
		return ""
	}
	return number
}

// url returns the address of a numbered pull request's page.
func (r Ref) url() string {
	return fmt.Sprintf("https://%s/%s/pull/%d", r.Repo.Host, r.Repo.FullName(), r.Number)
}

func (r Ref) String() string {
	if r.Number == 0 {
		return fmt.Sprintf("%s, branch %s", r.Repo, r.head)
	}
	return fmt.Sprintf("%s#%d", r.Repo, r.Number)
}
