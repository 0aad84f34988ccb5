// The report's script: the headline figures, the tables, finding by name, and the start.
#pragma once

namespace routecast::detail::page {

inline constexpr const char* tables = R"js(
{
  // `columns` are [heading, text of an item, its value to sort by]. Rows are added as they scroll near.
  function table(holder, items, columns, pick, isChosen = () => false) {
    const body = element('tbody');
    const addRows = count => {
      for (const item of items.slice(body.rows.length, body.rows.length + count)) {
        const row = element('tr', {tabIndex: 0, className: isChosen(item) ? 'chosen' : ''},
                            ...columns.map(([, text]) => element('td', {}, text(item))));
        row.onclick = () => pick(item);
        row.onkeydown = event => {
          if (event.key === 'Enter') pick(item);
        };
        body.append(row);
      }
    };
    const headings = columns.map(([text, , value]) => {
      const heading = element('th', {}, text);
      if (!value) return heading;
      heading.ariaSort = 'none';
      heading.onclick = () => {
        const sign = heading.ariaSort === 'descending' ? 1 : -1;
        for (const other of headings) other.ariaSort &&= 'none';
        heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
        items = [...items].sort((a, b) => sign * (value(a) - value(b)));
        body.replaceChildren();
        addRows(60);
      };
      return heading;
    });
    holder.replaceChildren(element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body));
    holder.onscroll = () => {
      if (holder.scrollHeight - holder.scrollTop < 1200) addRows(100);
    };
    const first = items.findIndex(isChosen);
    addRows(Math.max(0, first) + 60);
    holder.scrollTop = first < 0 ? 0 : body.rows[first].offsetTop - 100;
  }

  const levelText = level => level == null ? '' : `${number(Math.max(0, level))}%`;

  function showFleet() {
    const longestWait = vehicle => Math.max(-1, most(vehicle.stops, stop => stop.request?.wait ?? -1));
    const name = vehicle => element('span', {className: 'key', style: 'color: inherit'},
                                    element('i', {style: `background: ${vehicle.colour}`}), vehicle.name);
    table($('detail'), vehicles,
          [
            ['Vehicle', name, v => v.index],
            ['Requests', v => number(v.served), v => v.served],
            ['Driving', v => durationText(v.driving), v => v.driving],
            ['Longest wait', v => longestWait(v) < 0 ? '' : durationText(longestWait(v)), longestWait],
            ...vehicles.some(v => v.lowest !== null) ?
              [['Lowest battery', v => levelText(v.lowest), v => v.lowest ?? 101]] :
              [],
          ],
          chooseVehicle);
  }

  function showStops(vehicle) {
    table($('detail'), vehicle.stops,
          [
            ['Time', stop => timeText(stop.begin)],
            ['Stop', stopText],
            ['Aboard', stop => stop.aboard],
            ...vehicle.lowest === null ? [] : [['Battery', stop => levelText(stop.level)]],
            ['Place', stop => stop.kind === 'break' ? '' : placeText(stop.place)],
          ],
          stop => choose({request: stop.request ?? null}),
          stop => stop.request && stop.request === chosen.request);
  }

  function requestText({name, load, ready, refusal, wait, detour}) {
    const head = `Request ${name} (load ${load}), ready at ${timeText(ready)}`;
    if (refusal) return `${head}, was not served: ${refusal}.`;
    if (detour === undefined) return `${head}.`;
    const waited = wait === undefined ? '' : `waited ${durationText(wait)} and `;
    return `${head}, ${waited}rode ${durationText(detour)} beyond the direct drive.`;
  }

  function showDetail() {
    const {vehicle, request} = chosen;
    $('detail-title').textContent = vehicle ? `Vehicle ${vehicle.name}` : 'Vehicles';
    $('detail-text').textContent = request ? requestText(request) :
      !vehicle                             ? 'Choose one to follow its route' :
                 `${counted(vehicle.served, 'request')}, and ${durationText(vehicle.driving)} of driving`;
    $('back').hidden = !vehicle && !request;
    if (vehicle)
      showStops(vehicle);
    else
      showFleet();
  }
  views.push(change => 'request' in change && showDetail());
  $('back').onclick = () => chooseVehicle(null);
  addEventListener('keydown', event => {
    if (event.key === 'Escape') chooseVehicle(null);
  });

  function showRefusals() {
    $('refusals-title').textContent =
      refused.length ? `Not served: ${counted(refused.length, 'request')}` : 'Every request was served';
    $('reasons').hidden = $('refusals').hidden = !refused.length;
    const groups = new Map();
    for (const request of refused) {
      if (!groups.has(request.refusal)) groups.set(request.refusal, []);
      groups.get(request.refusal).push(request);
    }
    const list = items => table($('refusals'), items,
                                [
                                  ['Request', r => r.name],
                                  ['Ready', r => timeText(r.ready), r => r.ready],
                                  ['Load', r => r.load],
                                  ['Direct drive', r => durationText(r.direct), r => r.direct],
                                  ['From', r => placeText(r.from)],
                                  ['To', r => placeText(r.to)],
                                  ['Reason', r => r.refusal],
                                ],
                                request => {
                                  chooseRequest(request);
                                  $('main').scrollIntoView({block: 'nearest'});
                                });
    const buttons = [...groups].sort((a, b) => b[1].length - a[1].length).map(([reason, group]) => {
      const button =
        element('button', {ariaPressed: 'false'}, element('b', {}, number(group.length)), ` ${reason}`);
      button.onclick = () => {
        const pressed = button.ariaPressed === 'false';
        for (const other of buttons) other.ariaPressed = String(pressed && other === button);
        list(pressed ? group : refused);
      };
      return button;
    });
    $('reasons').append(...buttons);
    list(refused);
  }

  function showTiles() {
    const tile = (name, figure, note) =>
      $('tiles').append(element('div', {className: 'card'}, element('span', {className: 'soft'}, name),
                                element('b', {}, figure), element('span', {className: 'soft'}, note)));
    const spans = doing => allSpans.filter(span => span.doing === doing);
    const length = doing => sum(spans(doing), span => span.to - span.from);
    const served = requests.length - refused.length, driving = sum(active, vehicle => vehicle.driving);
    tile('Served', number(served), `of ${number(requests.length)}, or ${percent(served, requests.length)}`);
    tile('Vehicles used', number(vehicles.filter(vehicle => vehicle.served).length),
         `of ${number(vehicles.length)}`);
    tile('Driving', durationText(driving), `${percent(length('empty'), driving)} of it empty`);
    for (const measure of ['wait', 'detour']) {
      const values = measured(measure);
      if (values.length)
        tile(`Mean ${measure}`, durationText(mean(values)), `longest ${durationText(most(values))}`);
    }
    if (length('charging'))
      tile('Charging', durationText(length('charging')), `in ${counted(spans('charging').length, 'visit')}`);
    if (objective !== null) tile('Objective', number(objective, 2), 'lower is better');
  }

  // A whole name wins over a part of one. Enter steps to the next match.
  let matches = [];
  function showMatch() {
    const [match] = matches;
    if (match) match.stops ? chooseVehicle(match) : chooseRequest(match);
  }
  $('find').oninput = event => {
    const wanted = event.target.value.trim().toLowerCase(),
          whole = item => item.name.toLowerCase() === wanted;
    const found =
      wanted ? [...requests, ...vehicles].filter(item => item.name.toLowerCase().includes(wanted)) : [];
    matches = [...found.filter(whole), ...found.filter(item => !whole(item))];
    $('found').textContent =
      wanted && `${number(matches.length)} found${matches.length > 1 ? '; Enter for the next' : ''}`;
    if (matches.length)
      showMatch();
    else
      chooseVehicle(null);
  };
  $('find').onkeydown = event => {
    if (event.key !== 'Enter' || !matches.length) return;
    matches.push(matches.shift());
    showMatch();
  };

  document.title = $('title').textContent = title || 'Routes';
  const date =
    clock?.dated && `from ${dateText(day[0])} ${new Date(secondsAt(day[0]) * 1000).getUTCFullYear()}`;
  const zones = clock?.zone && findOffsetPeriods(...day).map(period => period.zone).join(', then ');
  $('subtitle').textContent = [subtitle, date, zones && `times in ${zones}`].filter(Boolean).join(' \u00b7 ');
  $('notes').hidden = !notes.length;
  $('notes').append(...notes.map(note => element('p', {}, note)));
  showTiles();
  showRefusals();

  function layOut() {
    for (const name in colours) delete colours[name];
    choose({layout: true});
  }
  showDetail();
  new ResizeObserver(layOut).observe($('tiles'));
  matchMedia('screen and (prefers-color-scheme: dark)').onchange = layOut;
}
)js";

}  // namespace routecast::detail::page
