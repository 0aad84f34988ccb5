// The report's script: the map, and the clock that plays the day on it.
#pragma once

namespace routecast::detail::page {

inline constexpr const char* map = R"js(
{
  const canvas = $('map');
  // On Earth, u and v are kilometres east and south, which keeps shapes true at the scale of a city.
  const earth = mapKind === 'earth', kmPerDegree = 111.195;
  const squeeze = Math.cos(quantile(sorted(places.map(place => place.y)), 0.5) * Math.PI / 180);
  for (const place of [...places, ...roadPoints]) {
    place.u = earth ? ((place.x - places[0].x + 540) % 360 - 180) * squeeze * kmPerDegree : place.x;
    place.v = -place.y * (earth ? kmPerDegree : 1);
  }
  const crowded = allStops.length > 4000;
  const getPolyline = ({stops}) => stops.flatMap(stop => [...stop.path, stop.place]);
  const view = {u: 0, v: 0, zoom: 1};
  const at = ({u, v}) => [(u - view.u) * view.zoom + size[0] / 2, (v - view.v) * view.zoom + size[1] / 2];
  let size = [1, 1];

  // All the routes, kept as a picture: it is moved and dimmed at once, and redrawn when the view rests.
  const backdrop = document.createElement('canvas');
  let backdropView = null, resting = 0;

  function fit(shown) {
    if (!shown.length) return;
    const outliers = shown.length > 4000 ? 0.002 : 0;
    const [us, vs] = ['u', 'v']
                       .map(axis => sorted(shown.map(place => place[axis])))
                       .map(values => [quantile(values, outliers), quantile(values, 1 - outliers)]);
    const zoom = Math.min((size[0] - 50) / (us[1] - us[0]), (size[1] - 50) / (vs[1] - vs[0]));
    Object.assign(view, {u: mean(us), v: mean(vs), zoom: isFinite(zoom) && zoom > 0 ? zoom : view.zoom});
  }

  function dot(pen, [x, y], radius, fill, edge) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 7);
    pen.fillStyle = fill;
    pen.fill();
    if (!edge) return;
    pen.strokeStyle = edge;
    pen.lineWidth = Math.min(1.5, radius / 2);
    pen.stroke();
  }

  function cross(pen, [x, y], arm) {
    for (const slope of [arm, -arm])
      line(pen, [[x - arm, y - slope], [x + arm, y + slope]], colour('refused'), arm / 2);
  }

  function drawStops(pen, {stops}, style, radius) {
    for (const {kind, place} of stops) {
      if (kind === 'pickup') dot(pen, at(place), radius, style);
      if (kind === 'dropoff') dot(pen, at(place), radius, colour('card'), style);
    }
  }

  function drawBackdrop() {
    const {pen} = surface(backdrop, ...size);
    pen.beginPath();
    for (const street of streets) street.forEach((point, k) => pen[k ? 'lineTo' : 'moveTo'](...at(point)));
    Object.assign(pen, {strokeStyle: colour('soft'), globalAlpha: 0.3, lineWidth: 0.7}).stroke();
    pen.globalAlpha = clamp(14 / Math.sqrt(allStops.length), 0.09, 0.8);
    for (const vehicle of active) {
      line(pen, getPolyline(vehicle).map(at), crowded ? colour('carrying') : vehicle.colour,
           allStops.length > 500 ? 1 / devicePixelRatio : 1.6);
    }
    pen.globalAlpha = crowded ? 0.6 : 1;
    if (!crowded)
      for (const vehicle of active) drawStops(pen, vehicle, vehicle.colour, allStops.length > 500 ? 2 : 3);
    for (const {from} of refused)
      refused.length > 300 ? dot(pen, at(from), 0.9, colour('refused')) : cross(pen, at(from), 3.5);
    backdropView = {...view};
  }

  function drawRoute(pen, vehicle) {
    const style = crowded ? colour('ink') : vehicle.colour;
    line(pen, getPolyline(vehicle).map(at), colour('land'), 5);
    vehicle.stops.slice(1).forEach(({path, place}, k) => {
      const {place: from, aboard} = vehicle.stops[k], leg = [from, ...path, place].map(at);
      pen.setLineDash(aboard ? [] : [4, 4]);
      line(pen, leg, style, aboard ? 2.2 : 1.4);
      pen.setLineDash([]);
      if (Math.hypot(leg.at(-1)[0] - leg[0][0], leg.at(-1)[1] - leg[0][1]) < 30) return;
      const [{0: mx, 1: my}, next] = interpolatePolyline(leg, 0.5, 0, 1);
      const angle = Math.atan2(leg[next][1] - leg[next - 1][1], leg[next][0] - leg[next - 1][0]);
      const [dx, dy] = [4 * Math.cos(angle), 4 * Math.sin(angle)];
      line(pen, [[mx - dx - dy, my - dy + dx], [mx + dx, my + dy], [mx - dx + dy, my - dy - dx]], style, 1.6);
    });
    drawStops(pen, vehicle, style, 4);
  }

  function drawRequest(pen, {from, to, refusal}) {
    const style = colour(refusal ? 'refused' : 'ink');
    pen.setLineDash([2, 4]);
    line(pen, [at(from), at(to)], style, 2);
    pen.setLineDash([]);
    for (const [place, letter] of [[from, 'A'], [to, 'B']]) {
      dot(pen, at(place), 9, style, colour('card'));
      label(pen, letter, ...at(place), 'center', colour('card'));
    }
  }

  function positionOf(vehicle) {
    const {stop: {path, place}, from, share} = stateAt(vehicle, chosen.time);
    return at(from === place ? place : interpolatePolyline([from, ...path, place], share, 'u', 'v')[0]);
  }

  function drawFleet(pen) {
    for (const vehicle of active) {
      const {stop, aboard} = stateAt(vehicle, chosen.time), position = positionOf(vehicle);
      const radius = vehicle === chosen.vehicle ? 8 : active.length > 200 ? 2.5 : 5.5;
      const held = stop.begin <= chosen.time && chosen.time < stop.end && !stop.request;
      const doing = held ? (stop.kind === 'break' ? 'break' : 'charging') : aboard ? 'carrying' : 'soft';
      dot(pen, position, radius, colour(doing), radius > 3 && colour('card'));
    }
  }

  function drawSites(pen) {
    for (const [sites, name, half] of [[depots, 'ink', 7], [stations, 'charging', 4]]) {
      for (const [x, y] of sites.map(site => at(places[site]))) {
        pen.fillStyle = colour('card');
        pen.fillRect(x - half - 1.5, y - half - 1.5, 2 * half + 3, 2 * half + 3);
        pen.fillStyle = colour(name);
        pen.fillRect(x - half, y - half, 2 * half, 2 * half);
      }
    }
  }

  function drawScale(pen) {
    if (mapKind === 'sketch')
      return label(pen, 'Sketched from travel times: not a true map', 10, size[1] - 12);
    const length = roundStep(50 / view.zoom), [left, right, y] = [10, 10 + length * view.zoom, size[1] - 10];
    line(pen, [[left, y - 4], [left, y], [right, y], [right, y - 4]], colour('soft'));
    label(pen, brief(length) + (earth ? ' km' : ''), right + 6, y - 2);
  }

  function draw() {
    const {pen} = surface(canvas), grown = view.zoom / backdropView.zoom, [x, y] = at(backdropView);
    pen.globalAlpha = chosen.vehicle || chosen.request || chosen.time !== null ? 0.2 : 1;
    pen.drawImage(backdrop, x - grown * size[0] / 2, y - grown * size[1] / 2, grown * size[0],
                  grown * size[1]);
    pen.globalAlpha = 1;
    if (chosen.vehicle) drawRoute(pen, chosen.vehicle);
    drawSites(pen);
    if (chosen.request) drawRequest(pen, chosen.request);
    if (chosen.time !== null) drawFleet(pen);
    drawScale(pen);
  }

  function viewMoved() {
    clearTimeout(resting);
    if (crowded || streets.length > 4000)
      resting = setTimeout(() => {
        drawBackdrop();
        draw();
      }, 200);
    else
      drawBackdrop();
    draw();
  }

  function zoomBy(factor, x = size[0] / 2, y = size[1] / 2) {
    view.u += (x - size[0] / 2) / view.zoom * (1 - 1 / factor);
    view.v += (y - size[1] / 2) / view.zoom * (1 - 1 / factor);
    view.zoom *= factor;
    viewMoved();
  }

  // The tip and the action of the nearest thing within reach. A chosen vehicle's stops come first.
  function targetAt(x, y) {
    const nearest = (items, position) => {
      let found = null, reach = 81;
      for (const item of items) {
        const [px, py] = position(item), square = (px - x) ** 2 + (py - y) ** 2;
        if (square < reach) [found, reach] = [item, square];
      }
      return found;
    };
    const vehicle = chosen.time !== null && nearest(active, positionOf);
    if (vehicle) {
      return {
        tip: `Vehicle ${vehicle.name}\n${stateAt(vehicle, chosen.time).aboard} aboard`,
        act: () => chooseVehicle(vehicle)
      };
    }
    const stopAt = stops => nearest(stops, stop => at(stop.place));
    const own = stopAt(chosen.vehicle?.stops ?? []), request = !own && nearest(refused, r => at(r.from));
    if (request)
      return {tip: `${request.name} was not served:\n${request.refusal}`, act: () => chooseRequest(request)};
    const stop = own ?? stopAt(allStops);
    if (stop)
      return {tip: stopTip(stop), act: () => choose({vehicle: stop.vehicle, request: stop.request ?? null})};
    return {
      tip: nearest([...stations, ...depots].map(site => places[site]), at)?.name,
      act: () => chooseVehicle(null)
    };
  }

  addTip(canvas, (x, y) => targetAt(x, y).tip);
  addGestures(canvas, {
    click: (x, y) => targetAt(x, y).act(),
    drag(from, to, [dx, dy]) {
      view.u -= dx / view.zoom;
      view.v -= dy / view.zoom;
      viewMoved();
    },
  });
  canvas.addEventListener('wheel', event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), event.offsetX, event.offsetY);
  });
  $('zoom-in').onclick = () => zoomBy(1.6);
  $('zoom-out').onclick = () => zoomBy(1 / 1.6);
  $('zoom-fit').onclick = () => {
    const route = chosen.vehicle?.stops.map(stop => stop.place);
    fit(route ?? (chosen.request ? [chosen.request.from, chosen.request.to] : places));
    viewMoved();
  };
  $('map-keys')
    .append(...[[allStops, 'soft', '\u25cf', 'Pickup'],
                [allStops, 'soft', '\u25cb', 'Drop-off'],
                [stations, 'charging', '\u25a0', 'Station'],
                [depots, 'ink', '\u25a0', 'Depot'],
                [refused, 'refused', refused.length > 300 ? '\u25cf' : '\u2715', 'Not served'],
  ].filter(([items]) => items.length)
              .map(([, name, symbol, text]) =>
                     element('span', {className: 'key'},
                             element('b', {style: `color: var(--${name})`}, symbol), ` ${text}`)));

  let playing = 0;
  function play(on) {
    cancelAnimationFrame(playing);
    $('play').textContent = on ? 'Pause' : 'Play';
    let last = null;
    const step = now => {
      const time = (chosen.time ?? day[0]) + (now - (last ?? now)) / 60000 * (day[1] - day[0]);
      last = now;
      choose({time: Math.min(time, day[1])});
      if (time < day[1])
        playing = requestAnimationFrame(step);
      else
        play(false);
    };
    if (on && chosen.time >= day[1]) chosen.time = null;
    playing = on ? requestAnimationFrame(step) : 0;
  }
  const slider = scale(day, [0, 1000]);
  $('play').onclick = () => play(!playing);
  $('slider').oninput = event => choose({time: slider.invert(+event.target.value)});
  $('all-times').onclick = () => {
    play(false);
    choose({time: null});
  };

  views.push(change => {
    $('now').textContent =
      chosen.time === null ? `${timeText(day[0])} to ${timeText(day[1])}` : timeText(chosen.time);
    $('slider').value = slider(chosen.time ?? day[0]);
    $('all-times').hidden = chosen.time === null;
    if (change.layout) {
      size = [canvas.clientWidth, canvas.clientHeight];
      fit(places);
      drawBackdrop();
    }
    draw();
  });
}
)js";

}  // namespace routecast::detail::page
