// Any two tests: their blueprint, their sources, and the blueprint's figures as a table.

import type { JSX } from "preact";
import { figure } from "../blueprint/drawing";
import { blueprintOf, difference, type Mark } from "../blueprint/model";
import { BlueprintPanel, sourceLink } from "../blueprint/panel";
import { Card, Empty, Heading, Id, Notice, type Side, SideMark } from "../components/basics";
import { isOn } from "../components/filters";
import { Picker } from "../components/picker";
import { type Column, Table } from "../components/table";
import { sideBySide } from "../components/test-source";
import { at } from "../data/parts";
import { findSubject, loadProfile, type Profile, type Subject } from "../data/profile";
import { neighbours, similarity } from "../data/similarity";
import { share } from "../format";
import { link, type Route } from "../route";
import { NeighbourTable } from "./test";

function MarkTable({ route, profile, red, blue }: { route: Route; profile: Profile; red: Subject; blue: Subject }) {
  const blueprint = blueprintOf(profile, red, blue, isOn(route, "setup", false));
  const pair = (kind: "calls" | "receivers", label: string): Column<Mark> => ({
    label: (
      <>
        {label} <SideMark side="red" /> / <SideMark side="blue" />
      </>
    ),
    class: kind === "calls" ? "number" : "number wide",
    sort: [kind, (mark) => difference(mark[kind])],
    cell: (mark) => (mark[kind] ? `${figure(mark, kind, 0)} / ${figure(mark, kind, 1)}` : "–"),
  });
  const columns: Column<Mark>[] = [
    {
      label: "Method",
      class: "main",
      sort: ["method", (mark) => mark.id],
      cell: (mark) => (
        <a href={sourceLink(profile, blueprint, mark)}>
          <Id id={mark.id} />
        </a>
      ),
    },
    {
      label: "Run by",
      class: "wide",
      sort: ["colour", (mark) => mark.colour],
      cell: ({ colour }) => (colour === "gray" ? <span class="muted">Both</span> : <SideMark side={colour} />),
    },
    pair("calls", "Calls"),
    pair("receivers", "Receivers"),
  ];
  return (
    <Card title="Methods">
      <Table label="Methods" route={route} rows={blueprint.marks} columns={columns} order="calls" size={25} />
    </Card>
  );
}

export async function blueprintView(route: Route): Promise<JSX.Element> {
  const profile = await loadProfile();
  const red = findSubject(profile, route.text("red"));
  const blue = findSubject(profile, route.text("blue"));
  const near = red ? neighbours(profile, red) : [];
  const unknown = [!red && route.text("red"), !blue && route.text("blue")].filter(Boolean);
  const picker = (side: Side, chosen: Subject | undefined): JSX.Element => (
    <Picker
      side={side}
      ids={profile.tests.ids}
      suggested={side === "blue" ? near.slice(0, 20).map(({ row }) => at(profile.tests.ids, row)) : undefined}
      chosen={chosen?.id ?? ""}
      hasKey={side === (red ? "blue" : "red")}
      href={(id) => route.filtered({ [side]: id, zoom: "", unfold: "" })}
    />
  );
  return (
    <>
      <Heading title="Test difference blueprint">
        {red && blue && (
          <span>
            Similarity <b class="similarity">{share(similarity(profile, red, blue))}</b>
          </span>
        )}
      </Heading>
      <div class="pickers">
        {picker("red", red)}
        <a class="button" href={route.with({ red: blue?.id, blue: red?.id })} aria-label="Swap the tests" title="Swap">
          ⇄
        </a>
        {picker("blue", blue)}
      </div>
      {unknown.length > 0 && <Notice>This run has no test {unknown.join(" or ")}.</Notice>}
      {!red && (
        <Empty title="Pick two tests">
          The blueprint shows which methods each of them runs, how often, and on how many objects. Search above, or
          start from the <a href={link("advice")}>advice</a>.
        </Empty>
      )}
      {red && !blue && (
        <Card title="Pick the blue test: these run most like the red one">
          <NeighbourTable route={route} profile={profile} subject={red} rows={near} />
        </Card>
      )}
      {red && blue && (
        <>
          <BlueprintPanel route={route} profile={profile} red={red} blue={blue} />
          {await sideBySide(profile, red, blue)}
          <MarkTable route={route} profile={profile} red={red} blue={blue} />
        </>
      )}
    </>
  );
}
