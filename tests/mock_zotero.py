"""A stand-in for the Zotero app, made from its source: the local API, and the connector."""

from itertools import count

from tests.mock_site import Reply

SERVER_ID = "server-1"


class MockZotero:
    """`answers` are the reader's to its dialogs, of which the last is given from then on.

    `faults` maps the number of a write to "fails", or to "cut" for one whose reply is lost.
    """

    def __init__(self, site, version=10, is_on=True):
        self.version, self.is_on = version, is_on
        self.items, self.collections, self.sessions, self.keys = [], [], {}, {}
        self.answers, self.dialogs = ["always"], 0
        self.writes, self.faults, self.refuses = 0, {}, lambda item: False
        self.selected = {"libraryID": 1, "editable": True, "id": 7, "name": "Thesis"}
        self._numbers = count(1)
        site.routes |= {"/api/": self._api, "/connector/": self._connector}

    @property
    def papers(self):
        return [item for item in self.items if item["itemType"] != "note"]

    def notes_of(self, paper):
        return [item["note"] for item in self.items if item.get("parentItem") == paper["key"]]

    def path_of(self, key):
        own = next(collection for collection in self.collections if collection["key"] == key)
        parent = own["parentCollection"]
        return f"{self.path_of(parent)}/{own['name']}" if parent else own["name"]

    def add(self, item, objects=None):
        (self.items if objects is None else objects).append(
            made := item | {"key": f"K{next(self._numbers):07}"}
        )
        return made

    def _api(self, request):
        path, sent, headers = request["path"], request.get("sent"), request.get("headers")
        if not self.is_on:
            return Reply("Local API is not enabled", 403)
        if path == "/api/":
            return Reply(
                "Nothing", headers={"Zotero-Server-ID": SERVER_ID} if self.version > 9 else {}
            )
        if sent is None:
            children = [
                item for item in self.items if item.get("parentItem") == path.split("/")[-2]
            ]
            found = {"top": self.papers, "collections": self.collections, "children": children}
            return Reply([{"key": own["key"], "data": own} for own in found[path.split("/")[-1]]])
        if headers["Zotero-Server-ID"] != SERVER_ID:
            return Reply("", 428)
        if path.endswith("authorize"):
            return self._ask()
        if (answer := self.keys.get(key := headers["Zotero-API-Key"])) != "always":
            self.keys.pop(key, None)
        if not answer or not 0 < len(sent) <= 50:
            return Reply("", 413 if answer else 401)
        objects = self.collections if path.endswith("collections") else self.items
        return self._write(lambda: self._created(sent, objects))

    def _ask(self):
        answer = self.answers[min(self.dialogs, len(self.answers) - 1)]
        self.dialogs += 1
        if answer == "deny":
            return Reply({"denied": True}, 403)
        self.keys[key := f"key{self.dialogs}"] = answer
        return Reply({"key": key, "remember": answer == "always"})

    def _created(self, sent, objects):
        answer = {"successful": {}, "unchanged": {}, "failed": {}}
        for number, own in enumerate(sent):
            assert "key" not in own  # which would change an object
            if self.refuses(own):
                answer["failed"][number] = {"code": 400, "message": "Invalid item"}
            else:
                answer["successful"][number] = self.add(own, objects)
        return Reply(answer)

    def _write(self, write):
        self.writes += 1
        if (fault := self.faults.get(self.writes, "")) == "fails":
            return Reply("", 500)
        reply = write()
        return Reply("lost on the way", fault=fault) if fault else reply

    def _connector(self, request):
        sent = request["sent"]
        if request["path"].endswith("getSelectedCollection"):
            return Reply(self.selected)
        if request["headers"]["X-Zotero-Connector-API-Version"] != "3":
            return Reply({"error": "CONNECTOR_VERSION_OUTDATED"}, 400)
        if request["path"].endswith("saveItems"):
            return self._write(lambda: self._saved(sent))
        for item in self.sessions[sent["sessionID"]]:
            item |= {"tags": [{"tag": tag} for tag in sent["tags"].split(",")]}
            item["collections"] = [sent["target"]]
        return Reply({})

    def _saved(self, sent):
        if sent["sessionID"] in self.sessions or any(map(self.refuses, sent["items"])):
            return Reply("", 409 if sent["sessionID"] in self.sessions else 500)
        self.sessions[sent["sessionID"]] = [self.add(item) for item in sent["items"]]
        for item in self.sessions[sent["sessionID"]]:
            del item["id"]
            for note in item.pop("notes"):
                self.add({"itemType": "note", "parentItem": item["key"]} | note)
        return Reply("", 201)
