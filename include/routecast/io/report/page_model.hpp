// The report's script: its data, what follows from it, how it is worded, and what the reader has chosen.
#pragma once

namespace routecast::detail::page {

inline constexpr const char* model = R"js(
const $ = id => document.getElementById(id);

// Children are nodes or text, so a name is never read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const [title, subtitle, notes, clockRow, objective, mapKind, placeRows, stations, depots, requestRows,
       vehicleRows, searchRows, latencies, roadRows, streetRows] = JSON.parse($('data').textContent);
const clock = clockRow && {unit: clockRow[0], start: clockRow[1], dated: clockRow[2], zone: clockRow[3]};
// The periods of constant UTC offset. `begin` and `end` are clock seconds before `shift` is added.
const offsetPeriods = clock && [[-Infinity, 0, clock.zone], ...clockRow[4]].map(
  ([begin, shift, zone], index, rows) => ({begin, end: rows[index + 1]?.[0] ?? Infinity, shift, zone}));
const places = placeRows.map(([x, y, name]) => ({x, y, name}));
const roadPoints = roadRows.map(([x, y]) => ({x, y}));
const streets = streetRows.map(indices => indices.map(index => roadPoints[index]));
const search = searchRows.map(([elapsed, iteration, current, best, missing]) =>
                                ({elapsed, iteration, current, best, missing}));
const requests = requestRows.map(([name, from, to, load, ready, waits, direct, refusal]) => {
  return {name, from: places[from], to: places[to], load, ready, waits, direct, refusal};
});
// Red and green are kept for refusals and charging.
const palette = [
  '#2f6fd6', '#e8871e', '#8a56c9', '#159fb5', '#d1569f', '#a08a1c', '#5a6f8f', '#b06a43', '#6a6ff0', '#4aa8e8'
];
const vehicles = vehicleRows.map(([name, stopRows], index) => {
  const vehicle = {name, index, colour: palette[index % palette.length]};
  vehicle.stops = stopRows.map(([kind, r, place, drive, begin, end, aboard, arrivalLevel, level, path]) => {
    const request = requests[r], levels = {arrivalLevel, level};
    const stop = {vehicle, kind, request, place: places[place], drive, begin, end, aboard, ...levels};
    stop.path = path.map(index => roadPoints[index]);
    // A rider who changes vehicles belongs to the last, and waited for the first.
    if (kind === 'dropoff') Object.assign(request, {vehicle, dropoff: stop});
    if (kind === 'pickup' && !(request.pickup?.begin < begin)) request.pickup = stop;
    return stop;
  });
  return vehicle;
});

const sum = (items, of = x => x) => items.reduce((total, item) => total + of(item), 0);
const least = (items, of = x => x) => items.reduce((low, item) => Math.min(low, of(item)), Infinity);
const most = (items, of = x => x) => -least(items, item => -of(item));
const mean = values => values.length ? sum(values) / values.length : null;
const sorted = values => Float64Array.from(values).sort();
const quantile = (ordered, share) => ordered[Math.max(0, Math.ceil(share * ordered.length) - 1)];
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// A vehicle's day as spans of one activity each. The gaps between them are idle.
function spansOf(vehicle) {
  return vehicle.stops.flatMap((stop, k) => {
    const aboard = k ? vehicle.stops[k - 1].aboard : 0;
    const doing = stop.request ? 'stopped' : stop.kind === 'break' ? 'break' : 'charging';
    return [
      {stop, aboard, doing: aboard ? 'carrying' : 'empty', from: stop.begin - stop.drive, to: stop.begin},
      {stop, aboard, doing, from: stop.begin, to: stop.end}
    ].filter(span => span.to > span.from);
  });
}

// Returns the point at `share` of a polyline's length along the axes `a` and `b`, and the index of the next vertex.
function interpolatePolyline(points, share, a, b) {
  const lengths = points.slice(1).map((end, k) => Math.hypot(end[a] - points[k][a], end[b] - points[k][b]));
  let remaining = share * sum(lengths), index = 0;
  while (index + 1 < lengths.length && remaining > lengths[index]) remaining -= lengths[index++];
  const fraction = lengths[index] ? remaining / lengths[index] : 0;
  const interpolate = axis => points[index][axis] + fraction * (points[index + 1][axis] - points[index][axis]);
  return [{[a]: interpolate(a), [b]: interpolate(b)}, index + 1];
}

// A break in mid-leg is drawn as far along the leg as the vehicle has come.
function placeBreaks(stops) {
  stops.forEach((stop, k) => {
    if (stop.kind !== 'break' || !k) return;
    let ahead = stop.drive, next = k;
    while (stops[next].kind === 'break' && stops[next + 1]) ahead += stops[++next].drive;
    const leg = [stops[k - 1].place, ...stops[next].path, stops[next].place];
    const [point, index] = interpolatePolyline(leg, ahead ? stop.drive / ahead : 0, 'x', 'y');
    stop.path = stops[next].path.splice(0, index - 1);
    places.push(stop.place = {...point, name: ''});
  });
}

for (const vehicle of vehicles) {
  placeBreaks(vehicle.stops);
  vehicle.spans = spansOf(vehicle);
  vehicle.served = vehicle.stops.filter(stop => stop.kind === 'dropoff').length;
  vehicle.driving = sum(vehicle.stops, stop => stop.drive);
  vehicle.lowest =
    vehicle.stops[0]?.level == null ? null : Math.max(0, least(vehicle.stops, s => s.arrivalLevel));
}
for (const request of requests.filter(r => r.pickup && r.dropoff)) {
  if (request.waits) request.wait = Math.max(0, request.pickup.begin - request.ready);
  request.detour = Math.max(0, request.dropoff.begin - request.pickup.end - (request.direct ?? 0));
}
const active = vehicles.filter(vehicle => vehicle.stops.length > 1);
const allStops = active.flatMap(vehicle => vehicle.stops);
const allSpans = active.flatMap(vehicle => vehicle.spans);
const measured = measure => requests.map(request => request[measure]).filter(value => value !== undefined);
const refused = requests.filter(request => request.refusal);
const moments =
  [...allStops.flatMap(stop => [stop.begin, stop.end]), ...refused.filter(r => r.waits).map(r => r.ready)];
const day = moments.length ? [least(moments), most(moments)] : [0, 1];
if (!(day[1] > day[0])) day[1] = day[0] + 1;

// The place and battery level of a vehicle at a time, and the stop that it is at or bound for.
function stateAt({stops}, time) {
  let low = 0;
  for (let high = stops.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (stops[middle].end < time)
      low = middle + 1;
    else
      high = middle;
  }
  const stop = stops[low], before = stops[low - 1];
  if (before && time < stop.begin) {
    const share = stop.drive ? Math.max(0, 1 - (stop.begin - time) / stop.drive) : 0;
    return {
      stop,
      from: before.place,
      share,
      aboard: before.aboard,
      level: before.level + share * (stop.arrivalLevel - before.level)
    };
  }
  const done = stop.end > stop.begin ? clamp((time - stop.begin) / (stop.end - stop.begin), 0, 1) : 1;
  return {
    stop,
    from: stop.place,
    share: 1,
    aboard: stop.aboard,
    level: stop.arrivalLevel + done * (stop.level - stop.arrivalLevel)
  };
}

const formats = [];
const number = (value, digits = 0) =>
  (formats[digits] ??= new Intl.NumberFormat('en', {maximumFractionDigits: digits})).format(value);
const brief = value => number(value, value ? clamp(2 - Math.floor(Math.log10(Math.abs(value))), 0, 8) : 0);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
const percent = (part, whole) =>
  `${number(whole ? Math.min(100 * part / whole, part < whole ? 99.9 : 100) : 0, 1)}%`;
const minutes = time => clock ? time * clock.unit / 60 : time;

function durationText(time) {
  if (time == null) return '\u2013';
  if (!clock) return brief(time);
  const length = minutes(time);
  return length < 120 ? `${number(length, 1)} min` : `${number(length / 60, length < 6000 ? 1 : 0)} h`;
}

const getUnshiftedSeconds = time => Math.round(clock.start + time * clock.unit);
const findOffsetPeriods = (from, to) => offsetPeriods.filter(
  ({begin, end}) => begin <= getUnshiftedSeconds(to) && getUnshiftedSeconds(from) < end);
const secondsAt = time => getUnshiftedSeconds(time) + (findOffsetPeriods(time, time)[0]?.shift ?? 0);
const dayAt = time => Math.floor(secondsAt(time) / 86400);
const dateFormat = new Intl.DateTimeFormat('en-GB', {day: 'numeric', month: 'short', timeZone: 'UTC'});
const dateText = time => clock.dated ? dateFormat.format(secondsAt(time) * 1000) : `day ${dayAt(time) + 1}`;
const hourText = (time, length = 5) => new Date(secondsAt(time) * 1000).toISOString().substr(-13, length);
function timeText(time) {
  if (!clock || Math.abs(secondsAt(time)) > 2e11) return number(time, day[1] - day[0] < 50 ? 3 : 1);
  return dayAt(day[0]) === dayAt(day[1]) ? hourText(time) : `${dateText(time)} ${hourText(time)}`;
}

const placeText = ({x, y, name}) =>
  name || {earth: `${y.toFixed(5)}, ${x.toFixed(5)}`, plane: `${brief(x)}, ${brief(y)}`, sketch: ''}[mapKind];
const kindNames = {
  start: 'Start',
  pickup: 'Pick up',
  dropoff: 'Drop off',
  charge: 'Charge',
  end: 'End',
  move: 'Reposition',
  break: 'Break'
};
function stopText(stop) {
  const words = kindNames[stop.kind] ?? stop.kind;
  if (stop.request) return `${words} ${stop.request.name}`;
  return stop.end > stop.begin ? `${words} for ${durationText(stop.end - stop.begin)}` : words;
}
const stopTip =
  stop => [`${timeText(stop.begin)}  ${stopText(stop)}`, `Vehicle ${stop.vehicle.name}`, stop.place.name]
            .filter(Boolean)
            .join('\n');

// Every view redraws from this one state. `time` is null while the map shows all times at once.
const chosen = {
  vehicle: null,
  request: null,
  time: null
};
const views = [];
function choose(change) {
  Object.assign(chosen, change);
  for (const view of views) view(change);
}
const chooseVehicle = vehicle => choose({vehicle, request: null});
const chooseRequest = request => choose({vehicle: request.vehicle ?? null, request});
)js";

}  // namespace routecast::detail::page
