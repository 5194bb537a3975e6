<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="4" columns="2">
 <image source="tiles.png" trans="ff00ff" width="20" height="20"/>
 <tile id="1">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="8" height="8"/></objectgroup>
 </tile>
 <tile id="2">
  <animation><frame tileid="2" duration="100"/><frame tileid="3" duration="100"/></animation>
 </tile>
</tileset>
