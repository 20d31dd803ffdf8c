package fakegithub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const widgetsAPI = api + "/repos/acme/widgets"

func (c *client) mutate(name, input string) string {
	c.t.Helper()
	return c.query(fmt.Sprintf("mutation{%s(input:{%s}){clientMutationId}}", name, input), nil)
}

func (c *client) inWidgets(selection string) string {
	c.t.Helper()
	return c.query(`{repository(owner:"acme",name:"widgets"){`+selection+`}}`, nil)
}

func TestGraphQLTakesBackWhatRESTWrote(t *testing.T) {
	for _, tc := range []struct{ method, path, body, read, changed, inverse, input string }{
		{
			"POST", "/issues/2/labels", `["bug"]`, "issue(number:2){labels(first:9){nodes{name}}}", `"bug"`,
			"removeLabelsFromLabelable", "labelableId:ISSUE,labelIds:[BUG]",
		},
		{
			"POST", "/issues/2/assignees", `{"assignees":["mona"]}`, "issue(number:2){assignees(first:9){nodes{login}}}", `"mona"`,
			"updateIssue", "id:ISSUE,assigneeIds:[]",
		},
		{"PATCH", "/issues/2", `{"milestone":1}`, "issue(number:2){milestone{title}}", `"v1"`, "updateIssue", "id:ISSUE,milestoneId:null"},
		{"PATCH", "/issues/2", `{"state":"closed"}`, "issue(number:2){state}", "CLOSED", "reopenIssue", "issueId:ISSUE"},
		{"PATCH", "/pulls/7", `{"base":"release"}`, "pullRequest(number:7){baseRef{name}}", "release", "updatePullRequest", `pullRequestId:PULL,baseRefName:"main"`},
		{"PUT", "/issues/2/lock", `{"lock_reason":"too heated"}`, "issue(number:2){locked activeLockReason}", "TOO_HEATED", "unlockLockable", "lockableId:ISSUE"},
		{
			"POST", "/issues/2/reactions", `{"content":"+1"}`, "issue(number:2){reactionGroups{viewerHasReacted}}", "true",
			"removeReaction", "subjectId:ISSUE,content:THUMBS_UP",
		},
		{
			"POST", "/issues/2/sub_issues", `{"sub_issue_id":NUMBER}`, "issue(number:1){parent{number}}", `"number":2`,
			"removeSubIssue", "issueId:ISSUE,subIssueId:CHILD",
		},
		{"DELETE", "/labels/bug", "", `label(name:"bug"){color}`, "null", "createLabel", `repositoryId:REPO,name:"bug",color:"d73a4a"`},
		{
			"DELETE", "/git/refs/heads/feature/x", "", `ref(qualifiedName:"refs/heads/feature/x"){target{oid}}`, "null",
			"updateRefs", `repositoryId:REPO,refUpdates:[{name:"refs/heads/feature/x",beforeOid:NONE,afterOid:HEAD}]`,
		},
	} {
		t.Run(tc.method+tc.path, func(t *testing.T) {
			c := start(t)
			c.rest("POST", widgetsAPI+"/milestones", `{"title":"v1"}`)
			repo, child := c.Repo("acme/widgets"), c.Issue("acme/widgets", 1)
			pairs := []string{"NUMBER", fmt.Sprint(child.DatabaseID)}
			for name, value := range map[string]string{
				"REPO": repo.ID, "BUG": repo.List("labels")[0].ID, "CHILD": child.ID, "ISSUE": c.Issue("acme/widgets", 2).ID,
				"PULL": c.PullRequest("acme/widgets", 7).ID, "HEAD": fakegithub.HeadCommit, "NONE": strings.Repeat("0", 40),
			} {
				pairs = append(pairs, name, `"`+value+`"`)
			}
			fill := strings.NewReplacer(pairs...).Replace

			before := c.inWidgets(tc.read)
			c.rest(tc.method, widgetsAPI+tc.path, fill(tc.body))
			contains(t, c.inWidgets(tc.read), tc.changed)
			contains(t, c.mutate(tc.inverse, fill(tc.input)), `{"clientMutationId":null}`)
			contains(t, c.inWidgets(tc.read), before)
		})
	}
}

func TestUpdateRefsMakesAllOfItsUpdatesOrNone(t *testing.T) {
	c := start(t)
	updates := fmt.Sprintf(`{name:"refs/heads/new",afterOid:%[1]q},{name:"refs/heads/main",afterOid:%[1]q,beforeOid:%[1]q}`, fakegithub.HeadCommit)
	contains(t, c.mutate("updateRefs", fmt.Sprintf("repositoryId:%q,refUpdates:[%s]", c.Repo("acme/widgets").ID, updates)), "but expected")
	contains(t, c.inWidgets(`ref(qualifiedName:"new"){name}`), `"ref":null`)
}

func TestRewindingABranchTakesForce(t *testing.T) {
	c := start(t)
	c.rest("PUT", widgetsAPI+"/contents/a.txt", `{"branch":"feature/x"}`)
	for force, want := range []string{"not a fast forward", fakegithub.HeadCommit} {
		_, answer := c.rest("PATCH", widgetsAPI+"/git/refs/heads/feature/x", fmt.Sprintf(`{"sha":%q,"force":%t}`, fakegithub.HeadCommit, force == 1))
		contains(t, answer, want)
	}
}

func TestOnlyAVerdictIsDismissedAndOnlyAMergeReverted(t *testing.T) {
	c := start(t)
	for state, want := range map[string]string{"APPROVED": `"clientMutationId"`, "COMMENTED": "Can not dismiss"} {
		review := c.AddReview("acme/widgets", 7, "mona", state, "Read it.")
		contains(t, c.mutate("dismissPullRequestReview", fmt.Sprintf(`pullRequestReviewId:%q,message:"Stale"`, review.ID)), want)
	}
	contains(t, c.inWidgets("pullRequest(number:7){reviews(first:9,states:DISMISSED){totalCount}}"), `"totalCount":1`)

	pull := fmt.Sprintf("pullRequestId:%q", c.PullRequest("acme/widgets", 7).ID)
	contains(t, c.mutate("revertPullRequest", pull), "not merged")
	c.mutate("mergePullRequest", pull)
	c.mutate("revertPullRequest", pull)
	contains(t, c.inWidgets("pullRequest(number:11){headRefName body}"), `{"headRefName":"revert-7-feature/x","body":"Reverts acme/widgets#7"}`)
}

func TestProjectFieldValues(t *testing.T) {
	c := start(t)
	c.token = fakegithub.FullToken
	project, field := c.Account("acme").List("projectsV2")[0], c.AddProjectField("acme", "Status", "SINGLE_SELECT", "Todo", "Done")
	item := project.List("items")[0]
	where := fmt.Sprintf("projectId:%q,itemId:%q,fieldId:%q", project.ID, item.ID, field.ID)
	read := fmt.Sprintf(`{node(id:%q){...on ProjectV2Item{fieldValueByName(name:"Status"){...on ProjectV2ItemFieldSingleSelectValue{name}}}}}`, item.ID)
	c.mutate("updateProjectV2ItemFieldValue", where+`,value:{singleSelectOptionId:"00000002"}`)
	contains(t, c.query(read, nil), `"name":"Done"`)
	c.mutate("clearProjectV2ItemFieldValue", where)
	contains(t, c.query(read, nil), `"fieldValueByName":null`)
}

func TestClosingAgainKeepsTheReason(t *testing.T) {
	c := start(t)
	c.rest("PATCH", widgetsAPI+"/issues/2", `{"state":"closed","state_reason":"not_planned"}`)
	c.rest("PATCH", widgetsAPI+"/issues/2", `{"state":"closed"}`)
	contains(t, c.inWidgets("issue(number:2){stateReason}"), "NOT_PLANNED")
}
