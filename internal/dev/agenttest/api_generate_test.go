//go:build agents

package agenttest

import "encoding/json"

// generate is Google's streamGenerateContent API.
type generate struct{}

func (generate) route() string { return ":streamGenerateContent" }

func (generate) read(body []byte) (tools, results []string, err error) {
	var request struct {
		Tools    []struct{ FunctionDeclarations []struct{ Name string } }
		Contents []struct {
			Parts []struct{ FunctionResponse *struct{ Response any } }
		}
	}
	err = json.Unmarshal(body, &request)
	for _, tool := range request.Tools {
		for _, function := range tool.FunctionDeclarations {
			tools = append(tools, function.Name)
		}
	}
	for _, content := range request.Contents {
		for _, part := range content.Parts {
			if part.FunctionResponse != nil {
				results = append(results, plain(part.FunctionResponse.Response))
			}
		}
	}
	return tools, results, err
}

func (a generate) call(id, tool string, input object) []object {
	return a.turn(object{"functionCall": object{"id": id, "name": tool, "args": input}})
}

func (a generate) say(text string) []object { return a.turn(object{"text": text}) }

func (generate) turn(part object) []object {
	candidate := object{"content": object{"role": "model", "parts": list{part}}, "finishReason": "STOP"}
	return []object{{"candidates": list{candidate}}}
}
