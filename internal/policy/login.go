package policy

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	appSuffix      = "[bot]" // ends an App's login in some of GitHub's answers, and is left out of others
	appTokenPrefix = "ghs_"
)

// AcceptsLogin reports whether the policy lets token write, which GitHub says is login's. The policy may name
// an App without "[bot]". With it, it names only the App, since a person can hold the same name.
func (p *Policy) AcceptsLogin(login, token string) bool {
	want, got := strings.ToLower(p.Login), strings.ToLower(login)
	if strings.HasPrefix(token, appTokenPrefix) {
		got = strings.TrimSuffix(got, appSuffix) + appSuffix
	}
	return want == "" || got == want || got == want+appSuffix
}

func (p *Policy) readLogin(doc *document) error {
	text, err := asString(doc.values["login"])
	if err != nil {
		return doc.fault(err, "login")
	}
	name := strings.TrimSpace(text)
	isLogin := regexp.MustCompile(`(?i)^@?\w[\w.-]*(\[bot\])?$`).MatchString(name)
	if !isLogin || strings.EqualFold(name, viewerWord) {
		return doc.fault(fmt.Errorf(`%q is not one account's login, such as "mona" or "release-app[bot]"`, text), "login")
	}
	p.Login = strings.TrimPrefix(name, "@")
	return nil
}
