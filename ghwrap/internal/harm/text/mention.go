package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm/text/reading"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// maxMentions is how many logins of one post are looked up.
const maxMentions = 50

// A mention of one of these is a command to a bot, though a user may have the same login.
const bots = "{dependabot,renovate,copilot,claude,codex,cursor,cursoragent,coderabbit,coderabbitai,devin,jules," +
	"gemini,gemini-cli,gemini-code-assist,greptile,greptileai,sourcery-ai,openhands,openhands-agent,codecov," +
	"mergify,mergifyio,bors,rustbot,rust-timer,all-contributors,allcontributors,github-actions," +
	"elasticmachine,meeseeksdev,pytorchbot,dependabot-*,renovatebot,*-bot,*-robot}"

// The things whose body notifies those whom it mentions. A title and a commit message do not.
var notifying = []write.Noun{
	write.Comment, write.ReviewComment, write.Review, write.CommitComment, write.Issue, write.PullRequest,
	write.Discussion, write.DiscussionComment, write.Release,
}

// mentions is the matter of stray-mention.
type mentions struct {
	post
	logins []string
	unread error
}

func readMentions(p post) matter {
	writes := p.Deed.Verb == write.Create || p.Deed.Verb == write.Edit
	if !writes || !slices.Contains(notifying, p.Deed.Noun) {
		return nil
	}
	m := mentions{post: p}
	m.logins, m.unread = mentionedIn(p.texts("body")...)
	if len(m.logins) == 0 && m.unread == nil {
		return nil
	}
	return m
}

// mentionedIn returns the logins that the texts mention, in order of name, without those of bots.
func mentionedIn(texts ...string) ([]string, error) {
	var logins []string
	for _, text := range texts {
		if !strings.ContainsAny(text, "@&") { // the sign, or an entity for it
			continue
		}
		prose, err := reading.Render(text)
		if err != nil {
			return nil, err
		}
		logins = append(logins, prose.Mentions()...)
	}
	slices.Sort(logins)
	return slices.DeleteFunc(slices.Compact(logins), func(login string) bool { return route.Match(bots, login) }), nil
}

func (m mentions) questions() []owners.Question {
	if m.unread != nil {
		return nil
	}
	questions := append(m.ofEarlier(), m.ofHome(visibility), m.ofVoices())
	if len(m.logins) > maxMentions { // an edit may add fewer
		return questions
	}
	return append(questions, m.ofPeople(m.logins)...)
}

func (m mentions) ofPeople(logins []string) (questions []owners.Question) {
	for _, login := range logins {
		questions = append(questions, ofAccount(login), m.ofMembership(login))
	}
	return questions
}

func (m mentions) followUps() (questions []owners.Question) {
	outsiders := m.outsiders()
	if len(outsiders) > maxMentions {
		return nil
	}
	if len(m.logins) > maxMentions {
		questions = m.ofPeople(outsiders)
	}
	for _, login := range outsiders {
		if stray, _ := m.isStray(login); stray {
			questions = append(questions, m.ofReports(login))
		}
	}
	return questions
}

func (m mentions) findings() []gate.Finding {
	const whether = "the text would notify a stranger"
	if m.unread != nil {
		return m.unknown(whether, m.unread)
	}
	outsiders := m.outsiders()
	if len(outsiders) > maxMentions {
		return m.refuse(fmt.Sprintf("the text mentions %d people, and safegh checks at most %d", len(outsiders), maxMentions),
			"Inside backticks, a mention notifies nobody and passes.")
	}
	var strays []string
	for _, login := range outsiders {
		stray, err := m.isStray(login)
		if err != nil {
			return m.unknown("@"+login+" has a part here", err)
		}
		if stray {
			strays = append(strays, "@"+login)
		}
	}
	if len(strays) == 0 {
		return nil
	}
	return m.refuse(
		fmt.Sprintf("the text would notify %s, with no part in %s", strings.Join(strays, ", "), m.place().Name.FullName()),
		fmt.Sprintf("Inside backticks, `%s` notifies nobody and passes.", strays[0]))
}

// outsiders returns the logins that are newly mentioned, can be notified, and are not in the conversation.
func (m mentions) outsiders() []string {
	if seen, _ := m.visibilityOf(m.ofHome(visibility)); seen == private { // GitHub notifies only those who have access
		return nil
	}
	was := m.earlier()
	known, _ := mentionedIn(cmp.Or(was.Body, was.Description)) // what cannot be read excuses nobody
	var conversation voices
	_ = m.Facts.Answer(m.ofVoices(), &conversation) // nor does a conversation that is not known
	known = append(known, conversation.logins()...)
	slices.Sort(known)
	return slices.DeleteFunc(slices.Clone(m.logins), func(login string) bool {
		_, isKnown := slices.BinarySearch(known, login)
		return isKnown
	})
}

// isStray reports whether a login is that of a person who has no part in the repository. With an error, it may be.
//
// A person has a part if they own the repository, have opened an issue in it, or are offered by GitHub for a
// mention there, as collaborators, members and contributors are.
func (m mentions) isStray(login string) (bool, error) {
	var account struct {
		Type     string `json:"__typename"`
		IsViewer bool
	}
	accountErr := m.Facts.Answer(ofAccount(login), &account)
	isOtherPerson := account.Type == "User" && !account.IsViewer
	if owners.IsNotFound(accountErr) || (accountErr == nil && !isOtherPerson) {
		return false, nil
	}

	var members, reporters voices
	membersErr := m.Facts.Answer(m.ofMembership(login), &members)
	_ = m.Facts.Answer(m.ofReports(login), &reporters) // it is asked last, and can only excuse
	if slices.Contains(members.logins(), login) || slices.Contains(reporters.logins(), login) {
		return false, nil
	}
	return true, cmp.Or(accountErr, membersErr)
}
